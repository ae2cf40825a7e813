import asyncio

from benchmarks.site_driver import ExamPage, running, sign_in
from grader._access import codes
from grader._access.site import Site
from grader._quizzes import exams
from tests.grader.site.helpers import ANA, BIA, exam_table, factor, make_course, mark_of


def test_one_exam_across_two_servers_on_postgresql(tmp_path, new_database, monkeypatch):
    monkeypatch.setenv("GABARITO_DATABASE_URL", new_database())
    root = make_course(tmp_path, exam_table("minutes = 60\nattempts = 3"))

    async def exam(one, two, site):
        issued = codes.issue(site)
        ana, bia = sign_in(one.url, issued["ana"]), sign_in(two.url, issued["bia"])
        # Each signed in on one server only. Ana opens both, and starts the exam on both at once.
        async with ExamPage(one.url, ana) as left, ExamPage(two.url, ana) as right, ExamPage(one.url, bia) as hers:
            await asyncio.gather(*(page.start("exam") for page in (left, right, hers)))
            [attempt] = exams.exam(site, ANA, "exam").attempts
            race = await asyncio.gather(left.give(1, 0, "7"), right.give(1, 0, "8"), return_exceptions=True)
            assert [refusal.args[0] for refusal in race if refusal] == [409]
            product = str(factor(exams.question(site, ANA, attempt.id, 1, "en")) * 37.5)
            await left.poll()
            await asyncio.gather(left.give(1, 0, product), hers.give(1, 0, "1"))
            one.crash()
            await right.poll()
            assert right.saved(1) == [product]
            await right.give(2, 0, next(each["id"] for each in right.fields(2)[0]["options"] if each["html"] == "Red"))
            async with ExamPage(two.url, bia) as moved:
                await moved.start("exam")
                assert moved.saved(1) == ["1"]
        return attempt

    with running(root) as one, running(root) as two, Site(root) as site:
        attempt = asyncio.run(asyncio.wait_for(exam(one, two, site), 300))
        exams.submit(site, ANA, attempt.id)
        assert (mark_of(site, ANA).points, mark_of(site, BIA).status) == (2, "unmarked")
    assert not (root / "gabarito.db").exists()
