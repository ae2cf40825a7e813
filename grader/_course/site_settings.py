"""The tables of `course.toml` that the course site reads."""

from grader._course.section import Section


class Quiz(Section):
    title: str | None = None


class Oidc(Section):
    issuer: str
