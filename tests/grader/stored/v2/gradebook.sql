BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('30e3364dccba4127bdf1c66cbb37f417','lista','2021-03-01 14:39:38.000000','default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('261d3953f9d34c5995d73ce532ccef11','reta-check','5de12adcf36b4147b9bdfe0d4210d15b','GradeCell');
INSERT INTO "base_cell" VALUES('0adf2e6765a047d9959a16a4d278398b','explique-answer','5de12adcf36b4147b9bdfe0d4210d15b','GradeCell');
INSERT INTO "base_cell" VALUES('2601de38bc494114bd3ed27e69ca19d7','reta-answer','5de12adcf36b4147b9bdfe0d4210d15b','SolutionCell');
INSERT INTO "base_cell" VALUES('5ef6f40ec9474daea153e6057af43531','explique-answer','5de12adcf36b4147b9bdfe0d4210d15b','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('cf9eb3be986f443aaaff1f096da0c984','bb03a45ace4e4e7f919752d9e0c5bf29','2601de38bc494114bd3ed27e69ca19d7',NULL,NULL);
INSERT INTO "comment" VALUES('15873b4e008d474fa3c9f9477cdc5c82','bb03a45ace4e4e7f919752d9e0c5bf29','5ef6f40ec9474daea153e6057af43531',NULL,'Lido.');
INSERT INTO "comment" VALUES('ebc2f18e401e4728ab1a535e6d51a35c','de9bbd516790429f8a4852cf89b1d39a','2601de38bc494114bd3ed27e69ca19d7',NULL,NULL);
INSERT INTO "comment" VALUES('8ecbaaea2865416abdc429cb39b81573','de9bbd516790429f8a4852cf89b1d39a','5ef6f40ec9474daea153e6057af43531',NULL,'Lido.');
INSERT INTO "comment" VALUES('0c43a386edb64641b41e7b5b3a9a0a0b','532a3f08590d453f8e53714872b207ee','2601de38bc494114bd3ed27e69ca19d7',NULL,NULL);
INSERT INTO "comment" VALUES('7137571de64e45ba8a37fb5f0b9130a4','532a3f08590d453f8e53714872b207ee','5ef6f40ec9474daea153e6057af43531',NULL,'Lido.');
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('f93373c5713e40b6b5b7b4026ee65a81','bb03a45ace4e4e7f919752d9e0c5bf29','261d3953f9d34c5995d73ce532ccef11',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('2ebbeae2d0b34c96b38756867a96a470','bb03a45ace4e4e7f919752d9e0c5bf29','0adf2e6765a047d9959a16a4d278398b',NULL,3.0,NULL,0);
INSERT INTO "grade" VALUES('194ec47f53f54094b70d6fd0efd6aac8','de9bbd516790429f8a4852cf89b1d39a','261d3953f9d34c5995d73ce532ccef11',0.5,1.0,NULL,0);
INSERT INTO "grade" VALUES('90219bfa2e4040f694098022230c399e','de9bbd516790429f8a4852cf89b1d39a','0adf2e6765a047d9959a16a4d278398b',NULL,2.0,NULL,0);
INSERT INTO "grade" VALUES('32256dafe18e4d989c8dc3e2fd0cf571','532a3f08590d453f8e53714872b207ee','261d3953f9d34c5995d73ce532ccef11',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('ad049987d72544feada1e23dd11dfc06','532a3f08590d453f8e53714872b207ee','0adf2e6765a047d9959a16a4d278398b',NULL,1.0,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('261d3953f9d34c5995d73ce532ccef11',2.0,'code');
INSERT INTO "grade_cells" VALUES('0adf2e6765a047d9959a16a4d278398b',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('5de12adcf36b4147b9bdfe0d4210d15b','lista','30e3364dccba4127bdf1c66cbb37f417','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('2601de38bc494114bd3ed27e69ca19d7');
INSERT INTO "solution_cells" VALUES('5ef6f40ec9474daea153e6057af43531');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('5ee3dfb1202a451bb5dc2491f4d8f5f8','title','markdown',1,'# Lista 1

Os números e as especificações deste notebook foram sorteados só para você. Execute primeiro a célula recolhida logo abaixo. Em cada exercício, preencha a célula de resposta e execute a verificação que vem depois dela. A verificação diz se um número tem a forma certa ou se uma função acerta um exemplo; a nota vem depois, com outras entradas. Arredonde só as respostas finais. Você pode fazer as contas em Python e criar células, mas mantenha a primeira linha de cada célula de resposta. Antes de entregar este arquivo, reinicie o kernel e execute tudo.

`gabarito-variant: 0000000000000000`','8648cc456692e9cbdb930ca0b2345584','5de12adcf36b4147b9bdfe0d4210d15b');
INSERT INTO "source_cell" VALUES('c1517f67b8974e91ab1c96701974af02','setup','code',1,'# Execute esta célula primeiro: ela carrega o NumPy, o Matplotlib e as verificações.
# gabarito-variant: 0000000000000000
import copy
import re
import traceback
import unicodedata
from typing import Any

import matplotlib.pyplot as plt
import numpy as np


class NotYet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def option_named(typed: str, options: Any) -> str:
    """Of pairs of a letter and a text, the one letter whose text was typed, with or without the letter in front."""

    def bare(text: str) -> str:
        text = re.sub(r"^\(?([a-z])[).]\s", r"\1", unicodedata.normalize("NFKC", text).casefold().strip())
        return re.sub(r"[\s$`]", "", text).strip("*.。")

    found = {letter for letter, text in options if bare(text) and bare(typed) in (bare(text), letter + bare(text))}
    return found.pop() if len(found) == 1 else ""


class Checks:
    def __init__(self, namespace: dict[str, Any], words: dict[str, str]) -> None:
        self.namespace, self.words = namespace, words
        self.passed: set[str] = set()
        self.options: dict[str, dict[str, str]] = {}

    def say(self, key: str, **values: Any) -> str:
        return self.words[key].format(**values)

    def numbers(self, name: str, shape: tuple[int, ...], whole: bool = False) -> tuple[str, bool, str]:
        value = self.array(self.namespace.get(name))
        if value is None or np.isnan(value).any():
            return name, False, self.say("check-not-numbers")
        if value.size != np.empty(shape).size:
            return name, False, self.say("check-count", found=value.size, wanted=np.empty(shape).size)
        if value.squeeze().shape != np.empty(shape).squeeze().shape:
            return name, False, self.say("check-shape", found=value.shape, wanted=shape)
        if whole and not np.allclose(value, value.round(), rtol=0, atol=1e-6):
            return name, False, self.say("check-whole")
        return name, True, self.say("check-well-formed")

    def named(self, name: str) -> str:
        """The letter of the option whose own text is the answer, if it is."""
        answer = self.namespace.get(name)
        return option_named(answer, self.options.get(name, {}).items()) if isinstance(answer, str) else ""

    def letter(self, name: str, letters: str) -> tuple[str, bool, str]:
        good = str(self.namespace.get(name)).strip(" ().").lower() in list(letters) or bool(self.named(name))
        return name, good, self.say("check-well-formed" if good else "check-letter", letters=list(letters))

    def formula(self, name: str) -> tuple[str, bool, str]:
        text = self.namespace.get(name)
        good = isinstance(text, str) and text.strip() != "" and text.count("(") == text.count(")")
        return name, good, self.say("check-well-formed" if good else "check-formula")

    def function(self, name: str, arguments: Any, expected: dict[str, Any], within: Any) -> tuple[str, bool, str]:
        try:
            returned = self.namespace[name](*copy.deepcopy(arguments))
        except NotImplementedError:
            return name, False, self.say("check-blank")
        except Exception as error:
            return name, False, self.say("check-raised", error=self.described(error))
        if len(expected) == 1:
            returned = [returned]
        elif isinstance(returned, np.ndarray):
            returned = returned.tolist()
        if not isinstance(returned, (tuple, list)) or len(returned) != len(expected):
            return name, False, self.say("check-outputs", outputs=", ".join(expected))
        faults = dict(zip(expected, map(self.fault, expected, returned, expected.values(), within), strict=True))
        if not any(faults.values()):
            return name, True, self.say("check-example")
        right = [output for output, fault in faults.items() if not fault]
        lines = [*faults.values(), self.say("check-right-outputs", outputs=", ".join(right)) if right else ""]
        return name, False, "\n".join(filter(None, lines))

    def fault(self, output: str, got: Any, wanted: Any, tolerance: float) -> str:
        value = self.array(got)
        if isinstance(wanted, str) or value is None:
            good = isinstance(got, str) and got == wanted
        elif value.squeeze().shape != np.squeeze(wanted).shape:
            return f"{output}: " + self.say("check-shape", found=value.shape, wanted=np.shape(wanted))
        else:
            good = np.allclose(value.squeeze(), np.squeeze(wanted), rtol=0, atol=tolerance)
        if good:
            return ""
        got, wanted = self.short(got, tolerance), self.short(wanted, tolerance)
        return self.say("check-differs", output=output, got=got, wanted=wanted)

    def short(self, value: Any, tolerance: float) -> str:
        """With just enough decimals to show a difference that counts."""
        numbers = self.array(value)
        if numbers is None or not tolerance:
            return str(value)
        decimals = max(0, int(np.ceil(-np.log10(tolerance))))
        return np.array2string(numbers, precision=decimals, suppress_small=True, threshold=60)

    def described(self, error: Exception) -> str:
        """The error, and the line of the student''s function at which it arose."""
        frames = traceback.extract_tb(error.__traceback__)[1:]
        lines = [f"\n    {frame.line}" for frame in frames if frame.filename == frames[0].filename and frame.line]
        return f"{type(error).__name__}: {error}" + "".join(lines[-1:])

    def array(self, value: Any) -> Any:
        try:
            if value is None or np.asarray(value).dtype.kind in "US":
                return None
            numbers = np.asarray(value, dtype=complex)
            return None if numbers.imag.any() else numbers.real
        except (TypeError, ValueError, OverflowError):
            return None

    def report(self, *results: tuple[str, bool, str]) -> None:
        lines = [
            f"{''✓'' if good else ''✗''} {name}: {self.say(''check-blank'') if self.namespace.get(name) is None else text}"
            for name, good, text in results
        ]
        self.passed |= {name for name, _, _ in results}
        self.passed -= {name for name, good, _ in results if not good}
        if not all(good for _, good, _ in results):
            raise NotYet("\n".join(lines))
        print("\n".join(lines))

    def ready(self, *names: str) -> bool:
        if waiting := [name for name in names if name not in self.passed]:
            print(self.say("check-waiting", names=", ".join(waiting)))
        return not waiting


checks = Checks(globals(), {
    "check-not-numbers": "use números, como 0.5 ou [0.5, 2], sem aspas e com ponto decimal.",
    "check-count": "números dados: {found}; esperados: {wanted}. Em Python, 0,5 são dois números: escreva 0.5.",
    "check-shape": "o formato é {found}, e deveria ser {wanted}.",
    "check-whole": "use números inteiros, sem ponto de milhar: escreva 1234, e não 1.234.",
    "check-well-formed": "a forma está certa. O valor será corrigido depois da entrega.",
    "check-letter": "use uma destas letras, entre aspas: {letters}.",
    "check-formula": "escreva a fórmula entre aspas e feche todos os parênteses.",
    "check-blank": "ainda sem resposta. Preencha a célula acima e execute-a.",
    "check-raised": "parou no exemplo com {error}",
    "check-outputs": "deve devolver uma tupla ou lista com, nesta ordem: {outputs}.",
    "check-example": "acerta o exemplo. A correção usa outras entradas.",
    "check-right-outputs": "Corretos no exemplo: {outputs}.",
    "check-differs": "no exemplo, {output} deveria ser\n{wanted}\ne o seu é\n{got}",
    "check-waiting": "Esta célula roda quando passar a verificação de: {names}."
})
ready = checks.ready','39ead6697fbe2ef0bd717fc73d5241fc','5de12adcf36b4147b9bdfe0d4210d15b');
INSERT INTO "source_cell" VALUES('402df863d0b2479dadc2551d76fe7f4f','reta-prompt','markdown',1,'### Exercício 1: Previsão com uma reta (2 pt)

![Uma reta por (0; 6) e (1; 14).](data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAACwAAAAhCAYAAACiGknfAAAACXBIWXMAABDrAAAQ6wFQlOh8AAACKElEQVR4nO3YO2gTcQDH8e9dHo2xtSXCDSURopbWRxMFsYMu7aCI71fAVZwEl1YqInXQDIqhU1ddLS1Vill0MIuCtIMkltJgMENaxRbbah+2SZO/mwS8apL7X2Ig3/l///uQ4fgRRQghqKLUSgOKrQY2u6oDWysNyO/j1yW6h6J8mPmOw6Yydf/EH2f+C3A2J3jyJsmjV3HSGzkAzh90656tODg1v0rPcJSx5DwAWkMdDy/66GzTdM9XDCyEYHA8RTA8yUo6C8AZfzP3zu6jyWnf9LmKgGd/rHFrJEYkPgdAk9NG8Nx+Tvma//ls2cEvop/pG51gcTUDQFebxoML7WjbHAU9XzbwwkqavtEJwrEvAGy1W7h7ei+BQx4URSn4nrKAI1Oz9I7EmFtaB6DD6yJ02Y/H5Sz6LlPBy+sbBMOTDI6nALBbVXqPt3L1iBdVLfxXzc808LtP37g5HGV64ScAPncj/QE/u7UGQ/dKB69lsoRexnn8NokQYFUVbnS1cL1zFzaL8SUgFRybXqR7KEpidhmAFq2e/sAB2t2N0t4hBZzJ5hh4nWAgkiCbEygKXDvqpedYKw6bRcYrfmcYnD9YADyuLYQu+enYud0wTq+SwXqD5crhHdw5uYf6OvM+PiXdXOxgkVlR4FIHi8wKBhsZLDIrCGx0sMjsr2BZg0Vmm4JlDhaZ6YJvP4vxdEzeYJGZLvj5+xlA3mCRmVL7b83kamCzqzrwL8+X32iGMZ/UAAAAAElFTkSuQmCC)

A reta tem inclinação 8 e intercepto 6. Qual é a previsão em x = 7?

**`reta`**: Responda com um número, com 1 ou mais casas decimais.','be3f7434cd410100e65e0f0fbbc26372','5de12adcf36b4147b9bdfe0d4210d15b');
INSERT INTO "source_cell" VALUES('c484ec7a15274539901ce468a8db3a37','reta-hint','markdown',1,'<details><summary><b>Dica (clique para abrir; não desconta pontos)</b></summary>

Use $y = ax + b$.

</details>','edb5e6e0c176afe00cba1e26905ed881','5de12adcf36b4147b9bdfe0d4210d15b');
INSERT INTO "source_cell" VALUES('0fbdfe5b593248c6bedf23ce94332821','reta-answer','code',0,'# gabarito: answer reta
reta = None  # um número (em Python, com ponto decimal)','e69bccc9f07f0af2db2d34b21aaed830','5de12adcf36b4147b9bdfe0d4210d15b');
INSERT INTO "source_cell" VALUES('1926fc9cbb044bd9899b3487cd69398d','reta-check','code',1,'# gabarito: check reta
checks.report(
    checks.numbers("reta", shape=()),
)','69a1606d3ebf81fb040697563d0fa631','5de12adcf36b4147b9bdfe0d4210d15b');
INSERT INTO "source_cell" VALUES('a09e5fc67dd54bb3b2c6e5540ce20bc1','explique-prompt','markdown',1,'### Exercício 2: Sobreajuste (3 pt)

Explique o que é sobreajuste.','a4b73290f8a964729ebc5430beffbc17','5de12adcf36b4147b9bdfe0d4210d15b');
INSERT INTO "source_cell" VALUES('7891af9abadf4f66bfc32ddf7d73582a','explique-answer','markdown',0,'<!-- gabarito: answer explique -->
*Clique duas vezes nesta célula e escreva aqui a sua resposta.*','9bd91b6bff1af51edea36864c7ced511','5de12adcf36b4147b9bdfe0d4210d15b');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ana','Ana','Simulada',NULL,NULL);
INSERT INTO "student" VALUES('celia','Célia','Simulada',NULL,NULL);
INSERT INTO "student" VALUES('davi','Davi','Simulado',NULL,NULL);
INSERT INTO "student" VALUES('joao','João','Simulado',NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('dc0e0015d49c455c955a5a1828000830','30e3364dccba4127bdf1c66cbb37f417','ana','2021-03-01 14:39:27.252078',NULL);
INSERT INTO "submitted_assignment" VALUES('a11f68354dcc44eb9756a1f87614039a','30e3364dccba4127bdf1c66cbb37f417','celia','2021-03-01 14:39:27.536163',NULL);
INSERT INTO "submitted_assignment" VALUES('5435c0cdbe4e46dbb58d9974de50cd5d','30e3364dccba4127bdf1c66cbb37f417','joao','2021-03-01 14:39:27.835356','1969-12-31 21:59:28.000000');
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('bb03a45ace4e4e7f919752d9e0c5bf29','dc0e0015d49c455c955a5a1828000830','5de12adcf36b4147b9bdfe0d4210d15b',0,NULL);
INSERT INTO "submitted_notebook" VALUES('de9bbd516790429f8a4852cf89b1d39a','a11f68354dcc44eb9756a1f87614039a','5de12adcf36b4147b9bdfe0d4210d15b',0,NULL);
INSERT INTO "submitted_notebook" VALUES('532a3f08590d453f8e53714872b207ee','5435c0cdbe4e46dbb58d9974de50cd5d','5de12adcf36b4147b9bdfe0d4210d15b',0,3.00000000000000044408e-01);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
