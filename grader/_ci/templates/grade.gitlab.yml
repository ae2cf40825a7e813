# The marks that count. Store the contents of .gabarito-secret as the masked CI/CD variable GABARITO_SECRET.
grade:
  image: python:<<< python >>>
  timeout: 2h
  variables:
    VISIBILITY: $CI_PROJECT_VISIBILITY
  cache:
    key: verify
    paths:
      - .gabarito-cache/
  script:
    - bash .ci/grade.sh install
    - bash .ci/grade.sh verify
    - bash .ci/grade.sh collect
    - bash .ci/grade.sh grade
    - bash .ci/grade.sh export
  artifacts:
    access: developer
    expire_in: 30 days
    paths:
      - marks/
      - feedback/
    reports:
      junit: marks/junit-*.xml
