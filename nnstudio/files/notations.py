"""Tables as MATLAB, Octave, NumPy, pandas and LaTeX print or write them, turned into plain rows."""

import re
from dataclasses import replace

import msgspec

from nnstudio.core.limits import MAX_MAGNITUDE, MAX_PARTS, MAX_ROWS
from nnstudio.core.messages import InputError
from nnstudio.core.numbers import number_or_none
from nnstudio.files.delimited import Text
from nnstudio.files.dialect import BLANKS
from nnstudio.files.sheet import check_shape, too_many_rows

HEAD = 20_000  # characters in which a notation shows itself
_SCALAR = r"[-+−]?(?:[\d.]++(?:[eE][-+]?\d+)?(?:/\d+)?|\(\d+[ ]?/[ ]?\d+\))"
_OPENING = re.compile(
    rf"""(?:^|(?<=;))[ \t]*+(?:>>>?[ ]*+|Out\[\d+\]:[ ]*+)?
    (?:(?P<name>[^\W\d][\w.]{{0,60}})[ ]*(?:=|:=|<-)\s{{0,20}})?
    (?:(?P<factor>{_SCALAR}|-)[ ]*+(?:(?:\.?\*|[·×])(?:[ ]*\.\.\.)?\s{{0,20}})?[ ]*+)?
    (?:(?P<function>[A-Za-z][\w.]{{0,30}})\(\s{{0,20}})?
    (?P<bracket>[\[{{]|\((?=\s*\())
    (?=[\[{{(\s]{{0,200}}+(?:[-+−–.\d%\#]|nan|inf|true|false|np\.))""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"""(?:,\s*(?:dtype|shape|device|requires_grad)\s*=\s*(?:\([\d, ]*\)|[\w.'":]+)
    |,\s*(?:float|int))*\s*?\)?
    (?P<transposed>\.?'|\.T)?(?:[ ]*\.?(?P<operation>[*/])[ ]*(?P<factor>{_SCALAR}))?
    [ \t]*(?:;|$|(?=[%\#]))""",
    re.MULTILINE | re.VERBOSE,
)
_KEEPS_NUMBERS = re.compile(
    r"(?:\w+\.)?(?:(?:as)?array|matrix|tensor|double|single|DataFrame)", re.I
)
_BRACKET_OR_COMMENT = re.compile(r"[\[\]{}()]|[%#][^\n]*")
_LATEX = re.compile(r"\\begin\{([pbBvV]?matrix|smallmatrix|array|tabular)\}(?:\{[lcr| ]*\})?")
_LATEX_CLOSING = re.compile(
    r"\S+?\}(?:\s*\\right.)?(?P<transposed>\^\{?(?:T|\\top|\\math\w\w\{T\})\}?|')?"
    r" *(?P<more>[-+*/^]|\\cdot|\\times|\\begin)?"
)
_OCTAVE_NAME = re.compile(r"^[#%] name: (.*)$", re.MULTILINE)
_PRINTED_NAME = re.compile(r"\s*([^\W\d]\w*) =(?:\s*\d+×\d+.*)?\s*")
_COLUMNS = re.compile(r"\s*Columns? \d+(?: (?:through|and|to) \d+)?:?\s*")
_COMMON_FACTOR = re.compile(
    r"\s*+(?:(?P<name>[^\W\d]\w*+) ?= *+|(?=[-−(]?[\d½⅓¼]))(?P<factor>[^*·×=]{1,30})[*·×][\s;,]*"
)
_DOUBTFUL_FACTOR = re.compile(
    r"\s*+\w++ ?= *+(?:[^\s*·×]++ *+[*·×⎡⎢⎣⎛⎜⎝(] *+[-−\d.,/]++\s++[-−\d].*"
    r"|(?:[-−]|[-−]?\d+/\w+)[\s;,]*)"
)
_ASSIGNMENT = re.compile(r"(?<![=<>~!])=(?!=)(?=\s*\S)")
_MEASURING = re.compile(r"\b(?:size|length|numel|len|rows|columns)\([\w., ]*\)|\w+\.shape")
_UNFINISHED = re.compile(r"\w ?=[^=\n]*[-+*/@·×(] *(?:\.\.\.|\\)?\s*\Z")
_SIZE_LINE = re.compile(
    r"\s*(?:\[\d+ rows x \d+ columns\]|(?:Name|Length|Freq): .*dtype: \w+|dtype: \w+"
    r"|\d+[×x]\d+ [\w ]+:?|>>.*)\s*"
)
_SAID_SEPARATOR = re.compile(r'"?sep=([\t;,|])"?[;,\t]*')


def tables_in(text: str) -> dict[str, Text]:
    """The tables of a text by name. Most texts hold one, which may have no name."""
    head = text[:HEAD]
    if _LATEX.search(head):
        return _latex(text)
    if _OCTAVE_NAME.search(head) and re.search("^[#%] type: ", head, re.MULTILINE):
        return _octave(text)
    if opening := re.match(r'(\s*```\w*)?\s*(?:\[\s*)?\{\s*"', head):
        return {"": _json(text[opening.end(1) :].rstrip().rstrip("`") if opening[1] else text)}
    if re.search(r"[\[{(]", head) and _OPENING.search(head) and (found := _literals(text)):
        return found
    return tables_in_lines(lines_of(text))


def tables_in_lines(lines: list[str]) -> dict[str, Text]:
    """Of a text that is in no notation with brackets."""
    if said := _SAID_SEPARATOR.fullmatch(lines[0].strip(" ")):
        return {"": Text(["", *lines[1:]], said[1])}
    if len(filled := [line for line in lines[:3] if line.strip()]) == 1 and len(lines) <= 3:
        rows = filled[0].strip().strip(";").split(";")
        if len(rows) > 1 and all(
            re.search(r"\d,? ++[-+−.\d]", row) or row.count(",") > 1 for row in rows
        ):
            return {"": Text(rows, bare=True)}  # 0 1; 1 0
    return _printed(lines)


def lines_of(text: str) -> list[str]:
    most, count = MAX_ROWS + 1000, text.count("\n")
    if count > most and (count > 2 * most or count - 2 * text.count("\n\n") > most):
        raise too_many_rows()
    return text.split("\n")


def add_part(parts: dict, name: str, part: object) -> None:
    if len(parts) >= MAX_PARTS:
        raise InputError("There are more tables than the limit of {limit}.", limit=MAX_PARTS)
    if name in parts or (parts and not name):
        name = f"{name} ({len(parts) + 1})".strip()
    parts[name] = part


def _scalar(text: str | None) -> float:
    value = -1.0 if text == "-" else number_or_none((text or "1").strip("() ").replace(",", "."))
    if value is None or not 1 / MAX_MAGNITUDE <= abs(value) <= MAX_MAGNITUDE:
        raise InputError("“{text:.40}” is not a usable factor.", text=text)
    return value


def _literals(text: str) -> dict[str, Text]:
    """W = [0 1; 1 0], np.array([[0, 1], [1, 0]]), {{0, 1}, {1, 0}} and their like."""
    parts: dict[str, Text] = {}
    loose: list[Text] = []
    names: set[str] = set()
    position = 0
    text = re.sub(r"np\.(?:float|int)\d+\(([^()]{1,40})\)", r"\1", text) if "np." in text else text
    while opening := _OPENING.search(text, position):
        _check_statements(text[position : opening.start()], names)
        table, position = _bracketed(text, opening.start("bracket"))
        if opening["function"] and not _KEEPS_NUMBERS.fullmatch(opening["function"]):
            raise InputError(
                "The function {name} cannot be calculated here. Give the numbers themselves.",
                name=opening["function"],
            )
        closing = _CLOSING.match(text, position)
        unnamed = not opening["name"] and len(table.lines) == 1
        if unnamed and re.search(r"(?!true|false)\b[^\W\d_]{4}", table.lines[0], re.IGNORECASE):
            return {}  # such as [3 rows x 3 columns]
        if closing is None:
            if unnamed and len(table.lines[0]) < 8:
                return {}  # a footnote's mark, or the label of a row printed by R
            raise InputError(
                "After the closing bracket comes “{text:.20}”. Give the numbers themselves.",
                text=text[position : position + 20].strip().partition("\n")[0],
            )
        after = _scalar(closing["factor"])
        factor = _scalar(opening["factor"]) * (1 / after if closing["operation"] == "/" else after)
        table = replace(table, factor=factor, transposed=bool(closing["transposed"]))
        if opening["name"] or len(table.lines) > 1 or factor != 1 or table.transposed:
            add_part(parts, opening["name"] or "", table)
            names.add(opening["name"] or "ans")
        else:
            loose.append(table)
            check_shape(len(loose), 1)
    _check_statements(text[position:], names, last=True)
    if loose:  # a list on each line
        add_part(parts, "", Text([table.lines[0] for table in loose], bare=True))
    return parts


def _check_statements(script: str, names: set[str], last: bool = False) -> None:
    """Refuse a script that goes on to change a table of these names, or to compute from it."""
    script = re.sub(r"[%#].*", "", script)
    if not last and (unfinished := _UNFINISHED.search(script[-200:])):
        raise _not_worked_out(unfinished[0])
    for found in re.finditer(r"[^;\n]+", script.replace("...\n", " ") if names else ""):
        statement = found[0][:300]
        assigns = "fill_diagonal" in statement or any(
            statement.count("(", 0, sign.start()) == statement.count(")", 0, sign.start())
            for sign in _ASSIGNMENT.finditer(statement)
        )
        words = re.findall(r"(?=\b(\w+)(\.\w+)?)", _MEASURING.sub("", statement)) if assigns else []
        if any(word in names or word + field in names for word, field in words):
            raise _not_worked_out(statement)


def _not_worked_out(statement: str) -> InputError:
    return InputError(
        "“{text:.40}” cannot be calculated here. Give the numbers themselves.",
        text=" ".join(statement.split()),
    )


def _bracketed(text: str, start: int) -> tuple[Text, int]:
    """The table that opens at `start`, and where it ends."""
    rows: list[str] = []
    pictures: list[int] = []  # how many rows there were when each inner list of rows closed
    depth = deepest = 0
    pieces, last, innermost = "", start, False
    for mark in _BRACKET_OR_COMMENT.finditer(text, start):
        pieces += text[last : mark.start()]
        last = mark.end()
        if mark[0][0] in "%#":
            if mark[0][0] == "%" and pieces[-1:].isdigit() and not re.match(r"% *[^\W\d]", mark[0]):
                raise InputError("Between brackets, % starts a comment. Write 50% as 0.5.")
            continue
        opens = mark[0] in "[{("
        if innermost and not opens:
            rows.append(pieces)
            if len(rows) > MAX_ROWS:
                raise too_many_rows()
        elif stray := pieces.replace(",", " ").replace(";", " ").strip():
            if stray.startswith("..."):
                rows.append("...")
            else:
                raise InputError("“{text:.20}” is not in a row of numbers.", text=stray.split()[0])
        if not opens and depth == 2 and not innermost:
            pictures.append(len(rows))
        depth += 1 if opens else -1
        deepest, pieces, innermost = max(deepest, depth), "", opens
        if depth > 3:
            raise InputError("The brackets are nested too deeply for a table.")
        if depth == 0:
            break
    else:
        raise InputError("A bracket is opened but never closed.")
    if deepest == 1:
        return Text(_flat_rows(rows[0]), bare=True), last
    rows = [row.replace("\n", " ").strip(", \t") or '""' for row in rows]
    if not pictures:
        return Text(rows, "," if "," in rows[0] and ";" not in rows[0] else None, bare=True), last
    rows = [row.replace(",", " ") for row in rows]
    joined = [" ".join(rows[a:b]) for a, b in zip([0, *pictures], pictures, strict=False)]
    return Text(joined, BLANKS, bare=True, grid_columns=len(rows[0].split()) or None), last


def _flat_rows(inside: str) -> list[str]:
    inside = re.sub(r"\.\.\.[ \t]*\n", " ", inside) if "..." in inside else inside
    if inside.count(";") + inside.count("\n") > 2 * MAX_ROWS:
        raise too_many_rows()
    lines = [line.strip() for line in inside.split("\n") if line.strip()]
    if ";" not in inside and len(lines) > 1:
        counts = [len(line.replace(",", " ").split()) for line in lines]
        square = set(counts) == {len(lines)}
        listed = all(line.endswith(",") for line in lines[:-1])
        wrapped = 60 <= len(lines[0]) <= 80 and counts[-1] < counts[0] == counts[-2]
        if not square and (listed or wrapped):  # one long list, as Python and NumPy print it
            return [" ".join(lines).rstrip(",")]
    rows = [row.strip(", \t") for line in lines for row in line.split(";") if row.strip()]
    if len(rows) == 1 and " " not in rows[0]:
        return [rows[0].replace(",", " ")]  # [0,1] is two numbers
    return rows


def _fractions(latex: str) -> str:
    part = r"\s*(?:\{([^{}]{1,40})\}|(\w))"
    return re.sub(rf"\\[dt]?frac{part}{part}", r"\1\2/\3\4", latex)


def _latex(text: str) -> dict[str, Text]:
    parts: dict[str, Text] = {}
    position = 0
    while opening := _LATEX.search(text, position):
        position = text.find(rf"\end{{{opening[1]}}}", opening.end())
        if position < 0:
            raise InputError("A bracket is opened but never closed.")
        inside = _fractions(text[opening.end() : position].replace("{,}", ","))
        inside = re.sub(r"\\(?:times|cdot)", "×", inside)
        inside = re.sub(r"\\(?:hline|toprule|midrule|bottomrule|phantom\{-\})|\$", "", inside)
        inside = inside.replace("\n", " ").replace("\t", " ").replace("&", "\t")
        before = text[max(0, opening.start() - 60) : opening.start()]
        before = _fractions(before).replace("{,}", ".")
        before = (
            re.sub(r"\\(?:cdot|times|displaystyle|left.|[,;! ])|[&*]", " ", before)
            .replace(",", ".")
            .rstrip()
        )
        factor = re.search(rf"(?:^|[=$\[\n])\s*({_SCALAR}|-)$", before)
        if (
            not factor
            and opening[1] != "tabular"
            and (sum_ := re.search(r"(?:=[^=$]+|\S/\S+)$", before))
        ):
            raise _not_worked_out(sum_[0])
        after = _LATEX_CLOSING.match(text[position : position + 80])
        if after and after["more"]:
            raise InputError(
                "After the closing bracket comes “{text:.20}”. Give the numbers themselves.",
                text=after["more"],
            )
        transposed = bool(after and after["transposed"])
        rows = lines_of(inside.replace("\\\\", "\n"))
        bare = opening[1] != "tabular" or transposed
        table = Text(rows, "\t", bare, _scalar(factor and factor[1]), transposed=transposed)
        add_part(parts, "", table)
    return parts


def _octave(text: str) -> dict[str, Text]:
    """The text format of Octave's `save`."""
    parts: dict[str, Text] = {}
    pieces = _OCTAVE_NAME.split(text, MAX_PARTS + 1)
    for name, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        facts = dict(re.findall(r"^[#%] (\w+): (.*?)\s*$", piece[:1000], re.MULTILINE))
        rows = [line for line in lines_of(piece) if line.strip() and line[0] not in "#%"]
        kind = facts.get("type", "").removeprefix("global ")
        if not rows or not re.fullmatch(r"(?:(?:float|bool|u?int\d+|diagonal) )*matrix", kind):
            continue
        transposed = "ndims" in facts  # then the sizes come first, and one number a line
        if transposed:
            sizes = [int(size) for size in re.findall(r"\d{1,9}", rows[0])]
            if len(sizes) != 2 or sizes[0] * sizes[1] != len(rows) - 1 or 0 in sizes:
                continue
            rows = [" ".join(rows[i : i + sizes[0]]) for i in range(1, len(rows), sizes[0])]
        elif "diagonal" in kind:
            check_shape(len(rows), len(rows))
            rows = [f"{'0 ' * i}{row}{' 0' * (len(rows) - 1 - i)}" for i, row in enumerate(rows)]
        elif facts.get("rows", str(len(rows))) != str(len(rows)):
            raise InputError(
                "The file says that it has {said:.12} rows, but holds {count}.",
                said=facts["rows"],
                count=len(rows),
            )
        add_part(parts, name.strip(), Text(rows, BLANKS, bare=True, transposed=transposed))
    return parts


def _json(text: str) -> Text:
    """A data frame by columns, by records, or split, as pandas writes it."""
    try:
        content = msgspec.json.decode(text)
        if isinstance(content, list):
            names = list(content[0])
            rows = [[record.get(name) for name in names] for record in content]
        elif "columns" in content and "data" in content:
            names, rows = content["columns"], content["data"]
        else:
            names, columns = list(content), list(content.values())
            if isinstance(columns[0], dict):
                columns = [[column.get(key) for key in columns[0]] for column in columns]
            elif len(columns) == 1 and isinstance(columns[0][0], list):
                names, columns = [], list(zip(*columns[0], strict=True))
            rows = [list(row) for row in zip(*columns, strict=True)]
        check_shape(len(rows), len(names))
        if all(str(name).isdecimal() for name in names):
            names = []
        return Text([tabbed(row) for row in (names, *rows)], "\t")
    except InputError:
        raise
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise InputError("This JSON does not hold a table.") from None


def tabbed(row: list | tuple) -> str:
    """A row of values as a line that `read_text` takes with tabs between its cells."""
    return "\t".join([repr(cell) if type(cell) is float else _field(cell) for cell in row])


def _field(cell: object) -> str:
    text = "" if cell is None else " ".join(str(cell).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text or text[:1] in ("#", "%") else text


def _printed(lines: list[str]) -> dict[str, Text]:
    """A console's display: "W =", a common factor, and wide tables cut into runs of columns."""
    telling = (_PRINTED_NAME, _COLUMNS, _COMMON_FACTOR, _SIZE_LINE)
    ends = [line for line in lines[:20] + lines[-5:] if len(line) < 400]
    if scaled := next(filter(_DOUBTFUL_FACTOR.fullmatch, ends), None):
        raise _not_worked_out(scaled)
    if not any(line.endswith("\\") or any(p.fullmatch(line) for p in telling) for line in ends):
        return {"": Text(lines)}
    parts: dict[str, Text] = {}
    name, factor = "", 1.0
    runs: list[list[tuple[int, str]]] = [[]]
    continued = indexed = False

    def finish() -> None:
        if any(re.search(r"\d", line) for run in runs for _, line in run):
            add_part(parts, name, _side_by_side([run for run in runs if run], factor, indexed))

    for place, line in enumerate(lines, 1):
        if named := _PRINTED_NAME.fullmatch(line):
            finish()
            name, factor, runs = named[1], 1.0, [[]]
        elif common := _COMMON_FACTOR.fullmatch(line):
            if common["name"]:
                finish()
                name, runs = common["name"], [[]]
            factor = _scalar(common["factor"].strip())
        elif _COLUMNS.fullmatch(line) or (continued and not line.strip()):
            runs.append([])
            continued = False
        elif line.strip() and not _SIZE_LINE.fullmatch(line):
            if line.endswith("\\"):
                line, continued, indexed = line[:-1], True, True
            runs[-1].append((place, line))
    finish()
    return parts


def _side_by_side(runs: list[list[tuple[int, str]]], factor: float, indexed: bool) -> Text:
    if len(runs) > 1 and len(runs[0]) > len(runs[1]):
        runs[0] = runs[0][-len(runs[1]) :] if indexed else runs[0]
    if len(runs) > 2 or (len(runs) == 2 and len(runs[0]) != len(runs[1])):
        runs = runs if re.match(r"\s*[-\d]", runs[0][-1][1]) or indexed else runs[1:]  # a title
    if len({len(run) for run in runs}) > 1:
        raise InputError("The blocks of columns have different numbers of rows.")
    lines = []
    for first, *others in zip(*runs, strict=True):
        rest = [re.sub(r"^\S+", "", line) if indexed else line for _, line in others]
        lines.append("  ".join([first[1], *rest]))
    return Text(lines, factor=factor, numbered=[place for place, _ in runs[0]])
