"""The prompts, as templates that fail on a missing variable."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("swissknife.agent", "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(name: str, **variables: object) -> str:
    return _TEMPLATES.get_template(f"{name}.jinja").render(variables).strip()
