from concurrent.futures import ThreadPoolExecutor

from grader._access.site import Site
from grader._course.files import write_whole
from tests.grader.site.helpers import make_course


def test_a_request_keeps_its_settings_while_others_see_an_edit(tmp_path):
    with Site(make_course(tmp_path, 'title = "Before"')) as site, ThreadPoolExecutor() as others:
        with site.holding_course():
            write_whole(tmp_path / "course.toml", 'title = "After"')
            assert others.submit(lambda: site.course.settings.title).result() == "After"
            assert site.course.settings.title == "Before"
        assert site.course.settings.title == "After"
