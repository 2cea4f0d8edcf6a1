"""The signs of markup in a word, which the other rules leave to `markup-residue`."""

# A kind of residue -> its sign, and what to remove to get the word back, if that can be done.
MARKUP = {
    "an unexpanded template": (r"\{\{|\}\}", None),
    "wiki link brackets": (r"\[\[|\]\]", r"\[\[([^|\[\]]*\|)?|\]\]"),
    "a link's section anchor": (r"\S#\p{L}{2}", r"#\p{L}.*$"),
    "wiki bold or italics": (r"^''.*''$|'''.+'''", r"'''?"),
    "an HTML tag": (
        r"</?[a-zA-Z][^<>]*>|<!--",
        r"<(sup|ref)(?-u:\b)[^<>]*>.*?</(sup|ref)>|</?(b|i|span|small|a)(?-u:\b)[^<>]*>",
    ),
    "an HTML entity": (r"&([a-zA-Z]{2,8}|#\d+|#x[\da-fA-F]+);", None),
    "a wiki error or page name": (
        r"(Lua|Script|Module) error|(?-u:\b)(Template|Category|Appendix|Reconstruction):",
        None,
    ),
}
LINE_BREAK = "<br ?/?>"
ANY_MARKUP = "|".join(sign for sign, _ in MARKUP.values())
