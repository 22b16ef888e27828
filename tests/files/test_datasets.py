import datetime
import re

import numpy as np
import openpyxl
import pytest
from odf import opendocument, table, text

import nnstudio as nn
from nnstudio.files.datasets import exported_headers
from nnstudio.files.imports import Choices, understand
from nnstudio.files.kinds import likely_kind
from nnstudio.files.sheet import Ambiguous, Reading
from nnstudio.files.source import text_source
from nnstudio.project.importers import importers

INPUTS = [[5.1, 3.5], [4.9, 3], [7, 3.2], [6.4, 3.2], [6.3, 3.3], [5.8, 2.7]]
ENGLISH = ["sepal length", "sepal width", "kind"], ["setosa", "versicolor", "virginica"]
POLISH = (
    ["Długość działki", "Szerokość działki", "Gatunek"],
    ["szczecinkowy", "różnobarwny", "żółty"],
)
RUSSIAN = ["Длина чашелистика", "Ширина чашелистика", "Вид"], ["щетинистый", "пёстрый", "жёлтый"]


def rows(language=ENGLISH):
    header, classes = language
    return [header] + [[*numbers, classes[i // 2]] for i, numbers in enumerate(INPUTS)]


def joined(table, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in table)


def check(data, language=ENGLISH):
    assert data.inputs.tolist() == INPUTS
    assert data.targets.tolist() == np.repeat(np.eye(3), 2, axis=0).tolist()
    assert data.input_names == tuple(language[0][:2])
    assert data.classes == tuple(language[1])


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(("language", "encoding"), [(POLISH, "cp1250"), (RUSSIAN, "cp1251")])
def test_excel_in_other_languages(saved, language, encoding):
    content = f"{language[0][0]};;\n;;\n" + joined(rows(language), ";").replace(".", ",")
    check(nn.read_dataset(saved(content.replace("\n", "\r\n"), encoding)), language)


def indexed(name, first=0):
    return [[name, *rows()[0]]] + [[first + i, *row] for i, row in enumerate(rows()[1:])]


FORMS = {
    "plain": joined(rows()),
    "quoted": joined([[f'"{cell}"' for cell in row] for row in rows()]),
    "pandas index": joined(indexed("")),
    "id": joined(indexed("Id", 101)),
    "lp": joined(indexed("Lp.", 1), ";"),
    "hash": joined(indexed("#", 1), ";"),
    "year": joined(indexed("Year", 1990)),
    "r row names": joined([rows()[0], *indexed("", 1)[1:]]),
    "named rows": joined(
        [["name", *rows()[0]]] + [[f"p{i}", *r] for i, r in enumerate(rows()[1:])]
    ),
    "pandas print": "   sepal length  sepal width  kind\n" + joined(indexed("")[1:], "   "),
    "units": joined([rows()[0], ["cm", "cm", ""], *rows()[1:]]),
    "dashes for units": joined([rows()[0], ["-", "-", ""], *rows()[1:]]),
    "full-width": joined(rows()).replace("4.9,3,setosa", "４．９,3,ｓｅｔｏｓａ"),
    "one-hot": joined(
        [ENGLISH[0][:2] + ENGLISH[1]]
        + [[*numbers, *np.eye(3, dtype=int)[i // 2]] for i, numbers in enumerate(INPUTS)]
    ),
    "groups": joined([["Sepal", "", "Answer"], *rows()]),
    "header in a comment": "# " + joined(rows()),
    "header on two lines": joined(rows()).replace("sepal length", '"sepal\nlength"'),
    "totals": joined([*rows(), ["Total", 18.9, ""]]),
    "notes": joined(
        [[*row, "Notes" if not i else "check" * (i == 2)] for i, row in enumerate(rows())]
    ),
    "a slip of case": joined(rows()).replace("3,setosa", "3,Setosa."),
    "records": "["
    + ",".join(str(dict(zip(rows()[0], row, strict=True))) for row in rows()[1:]).replace("'", '"')
    + "]",
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_data(saved, content):
    check(nn.read_dataset(saved(content)))


@pytest.mark.parametrize(
    ("content", "inputs", "targets"),
    [
        ("0 0 0\n0 1 1\n1 0 1", [[0, 0], [0, 1], [1, 0]], [[0], [1], [1]]),
        ("x,y\n1,2\n2,4\n3,9", [[1], [2], [3]], [[2], [4], [9]]),
        ("label,a,b\n7,1,2\n8,3,4", [[1, 2], [3, 4]], [[7], [8]]),
        ("y,x1,x2\n7,1,2\n8,3,4", [[1, 2], [3, 4]], [[7], [8]]),
        ("x,y,z\n7,1,2\n8,3,4", [[7, 1], [8, 3]], [[2], [4]]),
        ("x₁,d₁,d₂\n7,1,2\n8,3,4", [[7], [8]], [[1, 2], [3, 4]]),
        (
            "s,a,b\nm,1,2\nf,3,4\nm,5,6\nf,7,8",
            [[1, 0, 1], [0, 1, 3], [1, 0, 5], [0, 1, 7]],
            [[2], [4], [6], [8]],
        ),
        ("0,1,2\n0,0,0\n0,1,1", [[0, 0], [0, 1]], [[0], [1]]),
        ("A,B,not_B\n0,0,1\n0,1,0\n1,0,1", [[0, 0], [0, 1], [1, 0]], [[1], [0], [1]]),
        (
            "age,smoker,healthy\n20,1,0\n30,0,1\n40,1,0",
            [[20, 1], [30, 0], [40, 1]],
            [[0], [1], [0]],
        ),
        (
            "a,b,c,nor\n0,0,0,1\n0,1,0,0\n0,0,1,0\n1,1,0,0",
            [[0, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]],
            [[1], [0], [0], [0]],
        ),
        (joined([i, 0.5, i / 2] for i in range(6)), [[0.5]] * 6, [[i / 2] for i in range(6)]),
        (
            "year,mileage,price\n2010,9,5\n2012,8,7\n2015,3,9",
            [[2010, 9], [2012, 8], [2015, 3]],
            [[5], [7], [9]],
        ),
        ("PassengerId,Age,Survived\n1,22,0\n2,38,1", [[22], [38]], [[0], [1]]),
        ("Paid,Age,Survived\n1,22,0\n2,38,1", [[1, 22], [2, 38]], [[0], [1]]),
        ("a,deck\n1,1st\n2,2nd", [[1], [2]], [[1, 0], [0, 1]]),
        ("a,b,y,\n1,2,3,ok\n4,5,6,ok\n7,8,9,ok", [[1, 2], [4, 5], [7, 8]], [[3], [6], [9]]),
        (
            "outlook,wind,play\nsunny,weak,no\nrain,weak,yes\nrain,strong,no",
            [[1, 0, 1, 0], [0, 1, 1, 0], [0, 1, 0, 1]],
            [[1, 0], [0, 1], [1, 0]],
        ),
        ("1,0,a\n0,1,A", [[1, 0], [0, 1]], [[1, 0], [0, 1]]),
        (
            "SNNS pattern definition file V3.2\ngenerated at Mon 1 1994\n\nNo. of patterns : 2\n"
            "No. of input units : 3\nNo. of output units : 2\n# Input 1:\n1 2\n3\n# Output\n1 0\n"
            "4 5 6 0 1\n",
            [[1, 2, 3], [4, 5, 6]],
            [[1, 0], [0, 1]],
        ),
    ],
)
def test_which_columns_are_targets(saved, content, inputs, targets):
    data = nn.read_dataset(saved(content))
    assert (data.inputs.tolist(), data.targets.tolist()) == (inputs, targets)


def test_roles_can_be_given(saved):
    data = nn.read_dataset(saved("2,5,1\n0,6,1\n1,7,1"), ["class", "input", "ignore"])
    assert data.classes == ("0", "1", "2")
    assert data.labels.tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("4.9", "", "Row 3, column 1 (sepal length) is empty"),
        ("5.1", "n/a", "Row 2, column 1 (sepal length) holds “n/a”"),
        ("2.7", "about 3", "Row 7, column 2 (sepal width) holds “about 3”"),
        ("3,setosa", "3,", "Row 3, column 3 (kind) has no class name"),
        ("2.7,virginica", "2.7", "Row 7 has 2 numbers"),
        (".", ",", "3 names, but the rows have 5 cells"),
    ],
)
def test_faults_are_named(saved, old, new, cause):
    with pytest.raises(nn.InputError, match=re.escape(cause)):
        nn.read_dataset(saved(joined(rows()).replace(old, new)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "a,b,kind\n" + "1,2,cat\n3,4,dog\n" * 20 + "5,6,\n" * 60,
            "Row 42, column 3 (kind) has no",
        ),
        ("a,b,kind\n" + "5,6,\n" * 60 + "1,2,cat\n3,4,dog\n" * 20, "Row 2, column 3 (kind) has no"),
        ("1,2,cat\n3,4,dog\n" + "5,6,\n" * 3, "Row 3, column 3 has no class"),
        ("a,b,kind\n1,2,cat\n3,4,cat\n5,6,cat", "Every row has the class “cat”"),
        ("a;b;y\n5,1;03.maj;1\n4,9;3;0\n4,7;03.lut;1\n4,6;03.sty;0", "Row 2, column 2 (b) holds"),
        ("a,b,y\n5,3,1\n4,2024-05-03,0\n4,2024-02-03,1", "Row 3, column 2 (b) holds"),
        ("a,b,y\n5,3-May,1\n4,3-May,0\n4,Mar-75,1", "Row 2, column 2 (b) holds “3-May”"),
        ("a,b,lap\n1,2,1:23\n2,3,1:25", "Row 2, column 3 (lap) holds “1:23”"),
        ("len,w,y\n5 cm,1,0\n5 cm,2,1\n5 cm,4,0", "Row 2, column 1 (len) holds “5 cm”"),
        ("area;price\n50;250 000,00 zł\n60;300 000,00 zł", "Row 2, column 2 (price) holds"),
        ("a,b,y\n1,2.5,0\n2,low,1\n3,low,0", "Row 3, column 2 (b) holds “low”"),
    ],
)
def test_a_faulty_column_is_neither_dropped_nor_taken_for_names(saved, content, cause):
    with pytest.raises(nn.InputError, match=re.escape(cause)):
        nn.read_dataset(saved(content))


@pytest.mark.parametrize("field", ["classes", "target_names"])
def test_exported_targets_are_read_back(saved, field):
    targets = [[1, 0], [0, 1], [0, 1 if field == "classes" else 0.5]]
    data = nn.Dataset([5, 6, 7], targets, ("a",), name="data", **{field: ("cat", "dog")})
    content = joined([exported_headers(data), *np.hstack([data.inputs, data.targets])])
    assert nn.read_dataset(saved(content)) == data


def test_a_first_row_that_may_be_a_header_is_asked_about(saved):
    path = saved("0,1,2\n3,4,7\n5,6,11")
    with pytest.raises(Ambiguous, match="has a header"):
        nn.read_dataset(path)
    assert nn.read_dataset(path, header=True).targets.tolist() == [[7], [11]]
    assert nn.read_dataset(path, header=False).targets.tolist() == [[2], [7], [11]]


@pytest.mark.parametrize(
    ("name", "last", "classes"),
    [("Klasa", 2, ("0", "1", "2")), ("class", 1, ()), ("class", 0.5, ()), ("y", 2, ())],
)
def test_the_preview_offers_numbered_classes(saved, name, last, classes):
    content = f"a,b,{name}\n1,2,0\n3,4,1\n5,6,{last}\n2,2,1"
    preview = understand([text_source(content)], Choices(), importers(nn.Project()))
    assert preview.result.classes == classes
    assert nn.read_dataset(saved(content)).classes == classes
    assert nn.read_dataset(saved(content), classes=False).targets.tolist() == [
        [0],
        [1],
        [last],
        [1],
    ]


def test_commas_that_do_two_jobs_are_refused(saved):
    with pytest.raises(nn.InputError, match="2 names, but the rows have 4 cells"):
        nn.read_dataset(saved("a,b\n1,5,2,5\n3,5,4,5"))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(path)
    return path


def test_xlsx(tmp_path):
    content = [["Flowers"], [], *([None, *row] for row in rows(POLISH))]
    content[3][1] = "5,1"  # a number stored as text
    check(nn.read_dataset(workbook(tmp_path / "a.XLSX", about=[["Read me"]], data=content)), POLISH)


def test_one_of_several_sheets_is_chosen(tmp_path):
    path = workbook(tmp_path / "a.xlsx", first=[[1, 2]], second=rows())
    with pytest.raises(Ambiguous, match="first, second"):
        nn.read_dataset(path)
    check(nn.read_dataset(path, part="second"))


@pytest.mark.parametrize("cell", [datetime.date(2024, 1, 5), "#DIV/0!", None, "=1+1"])
def test_a_workbook_cell_that_is_no_number_is_named(tmp_path, cell):
    content = rows()
    content[2][0] = cell
    with pytest.raises(nn.InputError, match="Row 3, column 1"):
        nn.read_dataset(workbook(tmp_path / "a.xlsx", data=content))


def test_ods(tmp_path):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="data")
    for row in rows(RUSSIAN):
        line = table.TableRow(parent=sheet)
        for value in row:
            kind = (
                {"valuetype": "string"}
                if isinstance(value, str)
                else {"valuetype": "float", "value": value}
            )
            text.P(text=str(value), parent=table.TableCell(parent=line, **kind))
        table.TableCell(parent=line, numbercolumnsrepeated=16000)
    table.TableCell(parent=table.TableRow(parent=sheet, numberrowsrepeated=1048000))
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "a.ods")
    check(nn.read_dataset(tmp_path / "a.ods"), RUSSIAN)


@pytest.mark.parametrize(
    ("content", "index"),
    [
        ("5\n11.5\n3\n", None),
        ("Liczba plam\n5\n11,5\n3\n", None),
        ("5 11.5 3", None),
        ("[5, 11.5, 3]", None),
        ('"YEAR","SPOTS"\n1700,5\n1701,11.5\n1702,3', [1700, 1701, 1702]),
        ("spots;rok\n5;1700\n11,5;1701\n3;1702", [1700, 1701, 1702]),
        ("1702 3\n1701 11.5\n1700 5", [1700, 1701, 1702]),
        ("date,v\n2001-01-01,5\n2002-01-01,11.5\n2003-01-01,3", [2001, 2002, 2003]),
        ("03.01.2001;3\n02.01.2001;11,5\n01.01.2001;5", [2001, 2001 + 1 / 365, 2001 + 2 / 365]),
        ("date,v\n1/13/2001,3\n1/2/2001,11.5\n1/1/2001,5", [2001, 2001 + 1 / 365, 2001 + 12 / 365]),
        ("date,v\n13/1/01,3\n2/1/01,11.5\n1/1/01,5", [2001, 2001 + 1 / 365, 2001 + 12 / 365]),
        ("date,v\n03/01/2020,3\n02/01/2020,11.5\n01/01/2020,5", None),
        ('date,v\n"Jan 1, 2003",3\n"Jan 1, 2002",11.5\n"Jan 1, 2001",5', [2001, 2002, 2003]),
        ("data;v\nsty.03;3\nsty.02;11,5\nsty.01;5", [2001, 2002, 2003]),
        (
            "1/1/2001 12:00 PM,3\n1/1/2001 6:00 AM,11.5\n1/1/2001 12:00 AM,5",
            [2001, 2001 + 0.25 / 365, 2001 + 0.5 / 365],
        ),
        ("time,v\n11:00,3\n10:30,11.5\n9:45,5", [9.75, 10.5, 11]),
        ("q,v\n2003Q1,3\n2002Q1,11.5\n2001Q1,5", [2001, 2002, 2003]),
        ("Jan,5\nFeb,11.5\nMar,3", None),
        ("0     5.0\n1    11.5\n2     3.0\nName: v, dtype: float64", [0, 1, 2]),
    ],
)
def test_series(saved, content, index):
    series = nn.read_series(saved(content))
    assert series.values.tolist() == [5, 11.5, 3]
    assert (series.index if index is None else series.index.tolist()) == index


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("5\n6\n\n7\n8", "Row 3, column 1 is empty"),
        ("year,v\n1700,\n1701,\n1702,", "Row 2, column 2 (v) is empty"),
        ("year;v\n1700;03.maj\n1701;03.lut\n1702;4", "Row 2, column 2 (v) holds “03.maj”"),
        (
            "date,v\n12/31/2020,3\n12/32/2020,2\n12/29/2020,1",
            "Row 3, column 1 (date) is not a date",
        ),
        ("date,v\n01/03/2020,3\n02/02/2020,2\n03/01/2020,1", "the day or the month comes first"),
        (
            "year,month,v\n2001,2,7\n2001,2,2\n2000,12,5\n2000,11,6",
            "Row 3, column 1 (year) repeats",
        ),
        ("date,v\n2020-01-01,\n2020-01-02,2\n2020-01-03,3", "Row 2, column 2 (v) is empty"),
        ("date,v\n2020-01-01,1\n2020-01-02,2\n2020-01-03,about 3", "Row 4, column 2 (v) holds"),
        ("NaN\n6\n7\n8", "Row 1, column 1 holds “NaN”"),
        ("year,v\n1,5\n2,6\n2,7\n3,1", "Row 4, column 1 (year) repeats a time"),
        ("year,v\n1,5\n2,6\n3,7\n4,", "Row 5, column 2 (v) is empty"),
    ],
)
def test_faults_of_a_series_are_named(saved, content, cause):
    with pytest.raises(nn.InputError, match=re.escape(cause)):
        nn.read_series(saved(content))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("0 1\n1 0", "matrix"),
        (",a,b\na,0,2\nb,2,0", "matrix"),
        ("#.#\n.#.", "patterns"),
        ("1,0,1,0,1,1\n0,0,1,1,0,1", "patterns"),
        (joined(rows()), "dataset"),
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0", "dataset"),
        ("year,v\n1700,5\n1701,7\n1702,1", "series"),
        ("5\n7\n1", "series"),
        ("sky;play\nsunny;no\nrain;yes\nrain;no", "dataset"),
    ],
)
def test_the_likely_kind(content, kind):
    assert likely_kind(text_source(content), Reading()) == kind


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["cat", "dog", "Cat", "DOG"], [0, 1, 0, 1]),
        (["a", "A", "b", "a"], [0, 1, 2, 0]),
        (["AaBb", "aabb", "AABB", "aabb"], [0, 1, 2, 1]),
    ],
)
def test_case_tells_classes_apart_only_in_letters_and_genotypes(saved, names, classes):
    text = "size,kind\n" + "".join(f"{k * k}.5,{name}\n" for k, name in enumerate(names))
    data = nn.read_dataset(saved(text))
    assert [data.classes[k].casefold() for k in classes] == [name.casefold() for name in names]
    assert len(data.classes) == max(classes) + 1
