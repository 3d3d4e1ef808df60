"""The tool that computes over spreadsheets."""

from typing import Any

from smolagents import Tool, tool

from swissknife.errors import UsageError
from swissknife.toolset.views import describe_tables
from swissknife.toolset.workspace import Workspace


def query_tool(workspace: Workspace) -> Tool:
    @tool
    def query_tables(sql: str) -> dict[str, Any]:
        """Compute over the CSV and Excel sources. Returns {"columns", "rows", "cite"}, with "notes" on
        anything left out.

        Args:
            sql: One SQLite SELECT. Name each result with AS. Dates are ISO text.
        """
        try:
            query = workspace.ledger.query(str(sql))
        except UsageError as error:
            if "no such" not in str(error):
                raise
            tables = describe_tables(workspace.library, rows=False) or ["none, as no source is a spreadsheet"]
            raise UsageError(f"{error} The tables are: {' '.join(tables)}") from None
        workspace.save()
        result = {"columns": query.columns, "rows": query.rows, "cite": f"[@{query.id}]"}
        return result | ({"notes": list(query.doubts)} if query.doubts else {})

    return query_tables
