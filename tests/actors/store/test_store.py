import apsw

from actors.store.store import open_store


async def test_a_write_that_reads_first_waits_for_another_programs_write(sandbox):
    def count_on(db):
        db.execute("INSERT INTO numbers VALUES (?)", (db.execute("SELECT count(*) FROM numbers").get + 1,))

    async with open_store(path := sandbox.root / "icode.sqlite") as store:
        other = apsw.Connection(str(path))
        other.execute("CREATE TABLE numbers (n); BEGIN; INSERT INTO numbers VALUES (1)")

        def finish_the_other(_tries):
            if other.in_transaction:
                other.execute("COMMIT")
            return True

        await store.read(lambda db: db.set_busy_handler(finish_the_other))
        await store.write(count_on)
        assert other.execute("SELECT n FROM numbers").get == [1, 2]
        other.close()
