import pytest

from nertz_engine import InputError
from nertz_engine.text import read_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.fixture
def read(tmp_path):
    def read(data):
        (path := tmp_path / "file.txt").write_bytes(data)
        return read_text(path, max_bytes=1_000_000)

    return read


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("name", ["Ann", "José", "Zoë", "Søren", "Šárka", "ÁÐÓRA", "O\u2019Neil"])
def test_a_short_file_with_one_name_reads_as_it_was_typed(read, name, encoding):
    for text in (f'name = "{name}"', f"hand;players;score\r\n1;{name};5\r\n"):
        assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("name", ["李明", "Иван", "محمد", "\U0001f0cf"])
def test_so_does_one_in_any_script(read, name, encoding):
    assert read(f"seat 0 {name}\n".encode(encoding)) == f"seat 0 {name}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file_decides_its_encoding(read, encoding):
    text = "1,Bo,5\n" * 100_000 + "1,José,3\n"
    assert read(text.encode(encoding))[-9:] == "1,José,3\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["#", 'name = "प्रिया"', f"# {'─' * 60}\ntarget = 50\n"])
def test_a_byte_order_mark_decides_whatever_follows_it(read, text, encoding):
    assert read(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("name", ["José", "Weiß", "RENÉ", "Chloë"])
def test_an_accent_in_the_last_byte_is_not_taken_for_cut_off_utf_8(read, name):
    assert read(f"hand,score,players\n1,5,{name}".encode("cp1252")) == f"hand,score,players\n1,5,{name}"


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\0\0\0\x08\0", "nertz 1\n".encode("utf-16")[:-1], bytes(100)])
def test_what_is_not_text_is_refused(read, data):
    with pytest.raises(InputError, match="not plain text"):
        read(data)
