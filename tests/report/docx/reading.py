"""Reading a written document back."""

from zipfile import ZipFile

from docx.oxml.ns import nsmap
from lxml import etree
from openxml_audit import OpenXmlValidator

from swissknife.report.docx import docx_content
from swissknife.report.markdown.nodes import Node
from swissknife.report.markdown.tree import read


def find(path, query, part="document"):
    with ZipFile(path) as file:
        return etree.fromstring(file.read(f"word/{part}.xml")).xpath(query, namespaces=nsmap)


def text(node):
    return "".join(node.xpath(".//w:t/text()", namespaces=nsmap))


def assert_valid(path):
    assert [error.description for error in OpenXmlValidator().validate(path).errors] == []


EVERYTHING = r"""# Title

Text[^1] with **bold**, `code`, $\sqrt{x}$, a [link](https://example.org "Tip") and مرحبا.

## Section

1. One
   - Nested
- [x] Done

| a | b |
|---|---|
| x[^1] | 2 |

> Quote

![Caption](own.png)

```
code
```

$$\sum_{i=1}^n \frac{\text{a}}{(1+r)^i} \begin{pmatrix} \hat{y} & \overline{z} \end{pmatrix} \lim_{n} x$$

[^1]: A [note](https://example.org/note).
"""


def commented(markdown, note, path, template=None):
    """A document with a comment on its last paragraph."""
    tree = read(markdown, path.parent)
    last = tree.blocks[-1]
    last.children = [Node("comment_start"), *last.children, Node("comment_end", note)]
    path.write_bytes(docx_content(tree, path, template))
    return path
