import pytest

import nnstudio as nn


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ("dł. kielicha", "szer. kielicha", "dł. płatka")),
        ("cp1250", ("wejście", "sygnał", "wiek")),
        ("cp1250", ("błąd", "ocena", "miesiąc")),
        ("cp1251", ("длина", "ширина", "вес")),
        ("cp1252", ("Länge", "Höhe", "°C")),
    ],
)
def test_a_few_accented_headings_survive_many_plain_rows(tmp_path, encoding, names):
    rows = "".join(f"{k},5;0,2;{k % 7},4;setosa{k % 2}\r\n" for k in range(150))
    (tmp_path / "data.csv").write_bytes(f"{';'.join(names)};y\r\n{rows}".encode(encoding))
    assert nn.read_dataset(tmp_path / "data.csv").input_names == names
