from jobextract.formats.streams import encoding_of
from jobextract.workspace.finding import store_at


def test_an_object_reads_like_a_local_file(tmp_path):
    store, content = store_at(f"memory://{tmp_path}"), "title\nBäckerin in Köln\n".encode() * 100_000
    store.write("ads.csv", content)
    with store.open("ads.csv") as file:
        assert (file.readline(3), file.readline(), file.read1(1)) == (b"tit", b"le\n", b"B")
        assert encoding_of(file) == "utf-8"
        assert (file.seek(-6, 2), file.read()) == (len(content) - 6, "Köln\n".encode())
        assert (file.seek(0), file.read()) == (0, content)
