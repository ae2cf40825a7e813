"""What an LMS says in a launch and in its class list, and which role that gives here."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, model_validator

from grader._course.site_settings import Lti, SecureUrl

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_NAMES_AND_ROLES = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_COURSE_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
ITEM_PARAMETER = "gabarito_item"

Role = Literal["student", "assistant", "instructor"]
Id = Annotated[str, Field(min_length=1, max_length=255)]


class FromLms(BaseModel):
    """LMSs differ in whether an id is text or a number, and in whether what is unknown is null or left out."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


def _at(*path: str, default: Any = None) -> Any:
    return Field(default, validation_alias=AliasPath(*path))


class Member(FromLms):
    """A person in the LMS's course. The class list and a launch name the same facts differently."""

    user_id: Id = Field(validation_alias=AliasChoices("sub", "user_id"))
    roles: tuple[str, ...] = Field((), validation_alias=AliasChoices(f"{LTI}roles", "roles"))
    status: str = "Active"
    name: str = ""
    given_name: str = ""
    family_name: str = ""
    email: str = ""
    number: str | None = Field(
        None, validation_alias=AliasChoices("lis_person_sourcedid", AliasPath(f"{LTI}lis", "person_sourcedid"))
    )
    login: str | None = Field(  # only Moodle sends it
        None, validation_alias=AliasChoices("ext_user_username", AliasPath(f"{LTI}ext", "user_username"))
    )

    @property
    def full_name(self) -> str:
        return self.name.strip() or f"{self.given_name} {self.family_name}".strip()

    def role(self, lms: Lti) -> Role | None:
        """Only roles in this course count: an instructor of the institution may be a student here."""
        roles = {role.removeprefix(_COURSE_ROLE).lstrip("#/") for role in self.roles}
        # Canvas sends its assistants as Instructor too. For Moodle's, see `launches.person`.
        if any(role.startswith(("Instructor#TeachingAssistant", "Instructor#Grader")) for role in roles):
            return "assistant"
        if {self.user_id, self.login} & set(lms.assistants) - {""}:
            return "assistant"
        if "Instructor" in roles:
            return "instructor"
        return "student" if "Learner" in roles and _TEST_USER not in roles else None


class Launch(Member):
    """A launch's claims. `launches.verified` is what makes them trustworthy."""

    version: Literal["1.3.0"] = Field(validation_alias=f"{LTI}version")
    message: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(validation_alias=f"{LTI}message_type")
    deployment_id: Id = Field(validation_alias=f"{LTI}deployment_id")
    course_id: Id = Field(validation_alias=AliasPath(f"{LTI}context", "id"))
    course_title: str | None = _at(f"{LTI}context", "title")
    product: str | None = _at(f"{LTI}tool_platform", "product_family_code")
    locale: str | None = _at(f"{LTI}launch_presentation", "locale")
    item: str | None = _at(f"{LTI}custom", ITEM_PARAMETER)
    members_url: SecureUrl | None = _at(_NAMES_AND_ROLES, "context_memberships_url")
    columns_url: SecureUrl | None = _at(_GRADES, "lineitems")
    return_url: SecureUrl | None = _at(f"{DEEP_LINKING}deep_linking_settings", "deep_link_return_url")
    return_data: Any = _at(f"{DEEP_LINKING}deep_linking_settings", "data")
