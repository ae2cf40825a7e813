import pytest

from grader._access.identity import GUEST
from grader._course.roster import Student, write_roster
from grader._lms.enrol import import_roster
from grader._lti import members
from grader._lti.calls import LmsError
from tests.grader.lti.driver import ANA, BIA, launch, signed_in
from tests.grader.lti.lms import member
from tests.grader.site.helpers import configure


def accounts(site):
    return {id_: members.lms_user(site.course.settings.lti, each) for id_, each in site.course.everyone.items()}


def test_every_page_is_read_and_nobody_is_doubled(site, lms, connected, tmp_path):
    lms.members += [member(20 + n, f"Simulated {n}", f"s{n}@example.org", f"00{n}") for n in range(3)]
    lms.members.append(member("40", "Gone", "gone@example.org", status="Inactive"))
    assert len(members.import_members(site, connected, dry_run=True).added) == 3
    assert accounts(site) == {"ana": "", "bia": ""}
    members.import_members(site, connected)
    expected = {"ana": "11", "bia": "12", "000": "20", "001": "21", "002": "22"}
    assert accounts(site) == expected
    assert site.course.roster["ana"].email == "ana@example.org"
    assert members.import_members(site, connected).unchanged == 5

    (tmp_path / "class.csv").write_text("name,email\nSimulated 1,s1@example.org\n")
    assert not import_roster(site.course, tmp_path / "class.csv").added
    assert accounts(site) == expected


@pytest.mark.parametrize(
    ("student", "account"),
    [
        (Student("2027001", "Caio Prado"), member("50", "C. Prado Jr", "caio@example.org")),
        (Student("c", "Caio Prado", "old@example.org"), member("50", "Prado, Caio José", "new@example.org")),
        (Student("7", "张伟"), member("50", "Wei Zhang", number="007")),
    ],
)
def test_someone_who_may_be_on_the_roster_is_left_for_the_instructor(site, lms, connected, client, student, account):
    write_roster(site.root, [student])
    lms.members = [account]
    [doubt] = members.import_members(site, connected).left_out
    assert f"May be {student.id}" in doubt
    assert launch(client, lms, account).status_code == 403
    assert accounts(site) == {student.id: ""}
    members.link(site.course, connected, student.id, "50")
    launch(client, lms, account)
    assert signed_in(site, client).id == student.id
    assert not members.import_members(site, connected).left_out


def test_the_instructor_says_that_a_namesake_is_new(site, lms, connected):
    lms.members = [member("50", "Ana Souza", "ana2@example.org")]
    assert not members.import_members(site, connected).added
    members.import_members(site, connected, add=["50"])
    assert accounts(site) == {"ana": "", "bia": "", "ana2@example.org": "50"}


def test_accounts_that_disagree_are_linked_to_nobody(site, lms, connected, client):
    both = member("51", "Bia", "ana@example.org", number="bia")
    lms.members = [both, BIA, member("52", "Anonymous")]
    assert len(members.import_members(site, connected).left_out) == 3
    launch(client, lms, BIA)
    assert signed_in(site, client) == GUEST
    assert accounts(site) == {"ana": "", "bia": ""}


def test_a_changed_address_takes_over_nobody(site, lms, connected, client, clock):
    members.import_members(site, connected)
    lms.members = [BIA | {"email": "ana@example.org"}, newcomer := ANA | {"user_id": "99"}]
    clock.advance(2)
    assert launch(client, lms, newcomer).status_code == 403
    launch(client, lms, lms.members[0])
    assert signed_in(site, client).id == "bia"
    assert accounts(site) == {"ana": "11", "bia": "12"}


def test_a_link_holds_only_in_its_own_lms(site, lms, connected):
    members.import_members(site, connected)
    configure(site, lms.settings().replace(f'issuer = "{lms.url}"', 'issuer = "https://other.example"'))
    assert accounts(site) == {"ana": "", "bia": ""}


def test_with_no_class_list_a_launch_links_but_never_adds(site, lms, client):
    lms.faults["members"] = 403
    assert launch(client, lms, ANA).status_code == 303
    assert launch(client, lms, member("60", "New", "new@example.org")).status_code == 403
    assert accounts(site) == {"ana": "11", "bia": ""}
    assert lms.requests.count("members") == 1


def test_a_list_that_cannot_be_read_whole_changes_nothing(site, lms, connected):
    for following, cause in ((f"{lms.url}/members", "do not end"), (f"http://localhost:{lms.server_port}/", "host")):
        lms.next_page = following
        with pytest.raises(LmsError, match=cause):
            members.import_members(site, connected)
    lms.faults["members"] = "garbage"
    with pytest.raises(LmsError, match="unexpected"):
        members.import_members(site, connected)
    assert accounts(site) == {"ana": "", "bia": ""}
