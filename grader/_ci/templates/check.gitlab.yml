check:
  image: python:<<< python >>>
  timeout: 15m
  script:
    - |
      python -P -m pip install --quiet "<<< requirement >>>"
    - |
      gabarito check <<< notebook >>> --junit junit.xml --summary summary.md
  artifacts:
    when: always
    paths:
      - summary.md
    reports:
      junit: junit.xml
