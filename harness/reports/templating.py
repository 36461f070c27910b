"""Renders the templates. Every value is escaped, so no text from a result can become markup."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from harness.contract.outcome import MEANINGS
from harness.contract.requirements import REQUIREMENTS
from harness.reports.sentences import printable


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("harness.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    requirements = {name: each.meaning for name, each in REQUIREMENTS.items()}
    page = environment.get_template(template).render(meanings=MEANINGS, requirements=requirements, **values)
    return printable(page)
