"""The workflow for broad questions: a planner, researchers in parallel, a writer and an editor."""
