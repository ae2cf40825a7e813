import asyncio

from benchmarks.site_driver import Tab, running, sign_in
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
        async with (
            Tab.open(one.url, ana, "exams") as left,
            Tab.open(two.url, ana, "exams") as right,
            Tab.open(one.url, bia, "exams") as hers,
        ):
            await asyncio.gather(*(tab.click("start-exam") for tab in (left, right, hers)))
            [attempt] = exams.exam(site, ANA, "exam").attempts
            product = str(factor(exams.question(site, ANA, attempt.id, 1, "en")) * 37.5)
            await asyncio.gather(left.give({left.answer_keys[0]: product}), hers.give({hers.answer_keys[0]: "1"}))
            assert (left.saved, hers.saved) == ([product], ["1"])
            one.crash()
            await right.give({})
            assert right.saved == [product]
            await right.click("next-1")
            key = right.answer_keys[0]
            await right.give({key: next(label for label in right.widgets[key].options if "Red" in label)})
            async with Tab.open(two.url, bia, "exams", hers.query) as moved:
                assert moved.saved == ["1"]
        return attempt

    with running(root) as one, running(root) as two, Site(root) as site:
        attempt = asyncio.run(asyncio.wait_for(exam(one, two, site), 300))
        exams.submit(site, ANA, attempt.id)
        assert (mark_of(site, ANA).points, mark_of(site, BIA).status) == (2, "unmarked")
    assert not (root / "gabarito.db").exists()
