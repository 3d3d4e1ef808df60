"""The one faithful page, from which everything shown, quoted or checked comes."""

from dataclasses import dataclass
from typing import Literal

from swissknife.text.table import Rect, Table

# Struck-out words and our own notices are shown, but support no claim.
Kind = Literal["heading", "paragraph", "item", "code", "table", "struck", "notice"]


@dataclass(frozen=True)
class Block:
    """`text` is plain, with no markup. Raised and lowered characters are Unicode's own, as in 240³."""

    kind: Kind
    text: str = ""  # empty for a table
    table: Table | None = None
    level: int = 1  # of a heading or a list item
    aside: str = ""  # why the page's face does not show it, such as "Speaker notes" or "Hidden sheet"
    box: Rect | None = None

    @property
    def is_evidence(self) -> bool:
        return self.kind not in ("struck", "notice")

    def markdown(self) -> str:
        """For a model or a person to read. It is never parsed back, so nothing in it is escaped."""
        aside = f"[{self.aside}]" if self.aside else ""
        if self.table:
            above = " ".join(filter(None, [aside, self.table.title, self.table.unit]))
            return f"{above}\n\n{self.table.markdown()}".lstrip()
        shapes = {
            "heading": "#" * self.level + " {}",
            "item": "  " * (self.level - 1) + "- {}",
            "code": "```\n{}\n```",
            "struck": "[Struck out] ~~{}~~",
            "notice": "[{}]",
        }
        return shapes.get(self.kind, "{}").format(f"{aside} {self.text}" if aside else self.text)


@dataclass(frozen=True)
class Page:
    """Blocks in reading order. A table's title and unit stand in the table, and not in a block as well."""

    blocks: tuple[Block, ...] = ()

    @property
    def evidence(self) -> list[Block]:
        return [block for block in self.blocks if block.is_evidence]

    @property
    def tables(self) -> list[Table]:
        return [block.table for block in self.blocks if block.table]

    def markdown(self) -> str:
        return "\n\n".join(block.markdown() for block in self.blocks)
