from mh_pipeline.plan import code


def test_a_change_to_any_source_makes_the_tables_stale(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "PACKAGE", tmp_path)
    hashes = []
    for name, text in (("stats.py", "x = 1"), ("stats.py", "x = 2"), ("stats.pyc", "compiled")):
        (tmp_path / name).write_text(text)
        hashes.append(code.code_hash.__wrapped__())
    assert hashes[0] != hashes[1] == hashes[2]
    for name in ("report.html", "judge.jinja"):
        (tmp_path / name).write_text("{{ name }}")
        hashes.append(code.code_hash.__wrapped__())
        assert hashes[-1] != hashes[-2]
