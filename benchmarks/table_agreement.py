"""How far the table reader agrees with two second opinions: wiktextract, and the markup's own tags.

    python -m benchmarks.table_agreement CORPUS [--differences]

A cell is *compatible* where we read its form with a bundle that contradicts none of the other
side's features. It *agrees* where that bundle also has the other side's person, number and case.
A form that we don't read is neither.

wiktextract also lists descriptions, such as "avoir + past participle", as forms; they are set
aside. It keeps a German adjective's article and drops an imperative's negation, where UniMorph
does the opposite, so forms are matched without these words.
"""

import argparse
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from morphaudit.schema.inventory import dimension
from morphaudit.schema.profile import known_languages, load_profile
from morphaudit.schema.tokens import outer_slots
from morphaudit.sources.wiktionary.html_sections import language_section
from morphaudit.sources.wiktionary.page import Page, PageReader
from morphaudit.sources.wiktionary.reading import ReadingBuilder

# Each of the other side's words, with the tags that we may write for it.
_WORDS = """1=1 2=2 3=3 first-person=1 second-person=2 third-person=3
s=SG sg=SG singular=SG p=PL pl=PL plural=PL m=MASC masculine=MASC f=FEM feminine=FEM n=NEUT
neuter=NEUT an=ANIM animate=ANIM,HUM in=INAN inanimate=INAN def=DEF definite=DEF indef=INDF
indefinite=INDF object-definite=DEF object-indefinite=INDF comparative=CMPR superlative=SPRL
nom=NOM nominative=NOM gen=GEN genitive=GEN dat=DAT dative=DAT acc=ACC accusative=ACC voc=VOC
vocative=VOC ins=INS ist=INS instrumental=INS instructive=INS loc=LOC,ESS locative=LOC,ESS pre=ESS
prepositional=ESS par=PRT partitive=PRT ine=IN+ESS inessive=IN+ESS ela=IN+ABL elative=IN+ABL
ill=IN+ALL illative=IN+ALL ade=AT+ESS adessive=AT+ESS all=AT+ALL allative=AT+ALL abl=ABL,AT+ABL
ablative=ABL,AT+ABL ess=ESS,FRML essive=ESS,FRML tra=TRANS translative=TRANS abe=PRIV abessive=PRIV
com=COM comitative=COM cfi=PRP causal-final=PRP ter=TERM terminative=TERM esf=FRML esm=FRML
essive-formal=FRML spe=ON+ESS superessive=ON+ESS sbl=ON+ALL sublative=ON+ALL del=ON+ABL
delative=ON+ABL absv=ABS erg=ERG ben=BEN pres=PRS present=PRS past=PST pret=PST preterite=PST
impf=PST imperfect=PST pluperfect=PST fut=FUT future=FUT act=ACT actv=ACT active=ACT pass=PASS
pasv=PASS passive=PASS ind=IND indc=IND indicative=IND sub=SBJV,COND subjunctive=SBJV,COND imp=IMP
impr=IMP imperative=IMP cond=COND conditional=COND potn=POT potential=POT negative=NEG inf=NFIN
infinitive=NFIN part=V.PTCP,V.CVB participle=V.PTCP,V.CVB ger=V.CVB gerund=V.CVB,V.MSDR"""
_MEANING = {word: set(tags.split(",")) for word, tags in (x.split("=") for x in _WORDS.split())}
_REQUIRED = ("person", "number", "case")
_NOT_FORMS = {"table-tags", "class", "inflection-template", "auxiliary", "romanization"}
_ISO = {row["name"]: iso for iso, row in sorted(known_languages().items(), reverse=True)}

Analyses = dict[str, list[set[str]]]


@dataclass
class Score:
    cells: int = 0
    compatible: int = 0
    agreeing: int = 0
    differences: list[str] = field(default_factory=list)

    def judge(self, page: str, form: str, words: Iterable[str], ours: Analyses) -> None:
        words = list(words)
        theirs: dict[str, set[str]] = defaultdict(set)
        for tags in filter(None, map(_MEANING.get, words)):
            theirs[_axis(min(tags))] |= tags
        readings = ours.get(unicodedata.normalize("NFC", form), [])
        fitting = [
            tags
            for tags in readings
            if all(not _on(tags, axis) or _on(tags, axis) & own for axis, own in theirs.items())
        ]
        full = any(all(_on(t, axis) for axis in theirs if axis in _REQUIRED) for t in fitting)
        self.cells += 1
        self.compatible += bool(fitting)
        self.agreeing += full
        if not full:
            kind = "partial" if fitting else "conflict" if readings else "unread"
            read = " ".join(";".join(sorted(tags)) for tags in readings[:4])
            self.differences.append("\t".join((kind, page, form, " ".join(words), read)))


def _axis(tag: str) -> str:
    return "mood" if tag == "NFIN" or tag.startswith("V.") else dimension(tag) or tag


def _on(tags: set[str], axis: str) -> set[str]:
    return {tag for tag in tags if _axis(tag) == axis}


def _read(title: str, html: str, language: str) -> Analyses:
    """Our reading of a page whose markup has lost its tags."""
    builder = ReadingBuilder()
    page = Page(title, re.sub(r"form-of lang-[^\"]*", "", html))
    PageReader(load_profile(_ISO[language])).read(page, builder)
    ours = defaultdict(list)
    for form, bundle in builder.finish().attestations.select("form", "features").iter_rows():
        ours[form].append(set(outer_slots(bundle)))
        # The other side gives a possessor's or an object's person and number as plain tags.
        if found := re.search(r"(?:PSS|ARG(?:AC|DA))(\d)([SP]?)", bundle):
            rest = {tag for tag in outer_slots(bundle) if _axis(tag) not in ("person", "number")}
            for number in {"S": ["SG"], "P": ["PL"], "": ["SG", "PL"]}[found[2]]:
                ours[form].append(rest | {found[1], number})
            ours[form].append(set(outer_slots(bundle)) | {found[1]})
    return ours


def _records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def against_wiktextract(corpus: Path) -> Score:
    score = Score()
    pages = _records(corpus / "wiktionary/layouts.ndjson")
    opinions = _records(corpus / "wiktionary/layouts-wiktextract-reading.jsonl")
    for page, opinion in zip(pages, opinions, strict=True):
        ours = _read(page["name"], page["article_body"]["html"], opinion["lang"])
        for form in list(ours):
            if (word := form.partition(" "))[0] in ("no", "non"):
                ours[word[2]] += ours[form]
        for cell in opinion["forms"]:
            form, words = cell["form"], cell.get("tags", [])
            if "includes-article" in words:
                form = form.partition(" ")[2]
            if form != "-" and " + " not in form and not _NOT_FORMS.intersection(words):
                score.judge(page["name"], form, words, ours)
    return score


def _tagged_pages(corpus: Path) -> Iterator[tuple[str, str]]:
    for page in _records(corpus / "wiktionary/module-tables.ndjson"):
        yield page["name"], page["article_body"]["html"]
    for path in sorted((corpus / "wiktionary/saved-pages").iterdir()):
        html = path.read_text(encoding="utf-8")
        yield LexborHTMLParser(html).css_first("h1").text().strip(), html


def against_markup(corpus: Path) -> Score:
    score = Score()
    for title, html in _tagged_pages(corpus):
        headings = (
            node.text().partition("[")[0].strip() for node in LexborHTMLParser(html).css("h2")
        )
        for language in filter(_ISO.__contains__, headings):
            ours = _read(title, html, language)
            section = LexborHTMLParser(language_section(html, language) or "")
            for mark in reversed(section.css("sup")):
                mark.decompose()
            for span in section.css("table .form-of"):
                found = re.search(r"(\S+)-form-of", span.attributes["class"])
                for analysis in found[1].split("|;|") if found else ():
                    words = re.split(r"\||//", analysis)
                    if _MEANING.keys() & words:
                        score.judge(
                            f"{title}#{language}", " ".join(span.text().split()), words, ours
                        )
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--differences", action="store_true", help="list each cell that differs")
    args = parser.parse_args()
    for name, measure in (("wiktextract", against_wiktextract), ("markup", against_markup)):
        score = measure(args.corpus)
        if args.differences:
            print(*score.differences, sep="\n")
        print(
            f"{name}: of {score.cells:,} cells, {score.compatible / score.cells:.2%} are "
            f"compatible and {score.agreeing / score.cells:.2%} agree"
        )


if __name__ == "__main__":
    main()
