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
INSERT INTO "assignment" VALUES('91e4fbfdb7d94ee8906357ee80b3f84d','hw','2021-03-02 02:59:00.000000','default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('471c431e71fb43f6bdd1da805f3ec4f0','what-to-shuffle-check','ce6a95bee8934b13acabbd2a124fb7e6','GradeCell');
INSERT INTO "base_cell" VALUES('edf0a54ab8c2408ba1bef91d10324728','rnn-parameter-count-check','ce6a95bee8934b13acabbd2a124fb7e6','GradeCell');
INSERT INTO "base_cell" VALUES('18d20b8c8e7e41d995a50838c29ab6b8','rnn-parameter-formula-check','ce6a95bee8934b13acabbd2a124fb7e6','GradeCell');
INSERT INTO "base_cell" VALUES('e4c446da02a04acfa42bc196c5f8fda6','lm-clipping-check','ce6a95bee8934b13acabbd2a124fb7e6','GradeCell');
INSERT INTO "base_cell" VALUES('bff1020652304bed830ff2cec7d8320f','som-update-check','ce6a95bee8934b13acabbd2a124fb7e6','GradeCell');
INSERT INTO "base_cell" VALUES('272f262fbe264ea69e24ecc9e0c79f09','explain-weight-sharing-answer','ce6a95bee8934b13acabbd2a124fb7e6','GradeCell');
INSERT INTO "base_cell" VALUES('784728540d634a348d7efc1153159250','ohm-check','ce6a95bee8934b13acabbd2a124fb7e6','GradeCell');
INSERT INTO "base_cell" VALUES('aea9971638644f4bb59c322436e93bfa','what-to-shuffle-answer','ce6a95bee8934b13acabbd2a124fb7e6','SolutionCell');
INSERT INTO "base_cell" VALUES('07feb304b5af497f8691a19ac013aa9f','rnn-parameter-count-answer','ce6a95bee8934b13acabbd2a124fb7e6','SolutionCell');
INSERT INTO "base_cell" VALUES('c8bfbc7687314601bf2746e5a639a631','rnn-parameter-formula-answer','ce6a95bee8934b13acabbd2a124fb7e6','SolutionCell');
INSERT INTO "base_cell" VALUES('935061dca13c4d249d07589e0f2850c5','lm-clipping-answer','ce6a95bee8934b13acabbd2a124fb7e6','SolutionCell');
INSERT INTO "base_cell" VALUES('71cbb764ad9f4029a7f707e6d56c022c','som-update-answer','ce6a95bee8934b13acabbd2a124fb7e6','SolutionCell');
INSERT INTO "base_cell" VALUES('cdc10dc79e0a4acab6602b426ffa295f','explain-weight-sharing-answer','ce6a95bee8934b13acabbd2a124fb7e6','SolutionCell');
INSERT INTO "base_cell" VALUES('9bf956a7b76b4b07b630f2f51f05d35c','ohm-answer','ce6a95bee8934b13acabbd2a124fb7e6','SolutionCell');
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
INSERT INTO "comment" VALUES('dfed86988ba540d89d655c7977b79034','65b2c731e8a64b9192539e511ead7657','aea9971638644f4bb59c322436e93bfa',NULL,NULL);
INSERT INTO "comment" VALUES('31c5b4ed221b4795a110b10fcec1358e','65b2c731e8a64b9192539e511ead7657','07feb304b5af497f8691a19ac013aa9f',NULL,NULL);
INSERT INTO "comment" VALUES('be9505d47b0843efaa6ed7cb688f375c','65b2c731e8a64b9192539e511ead7657','c8bfbc7687314601bf2746e5a639a631',NULL,NULL);
INSERT INTO "comment" VALUES('981acd9b534f4239a7b791abcad3d325','65b2c731e8a64b9192539e511ead7657','935061dca13c4d249d07589e0f2850c5',NULL,NULL);
INSERT INTO "comment" VALUES('ec14930a52e34ac69074afe1420f8921','65b2c731e8a64b9192539e511ead7657','71cbb764ad9f4029a7f707e6d56c022c',NULL,NULL);
INSERT INTO "comment" VALUES('4dcc807592704766a699d31dd73f6f6e','65b2c731e8a64b9192539e511ead7657','cdc10dc79e0a4acab6602b426ffa295f',NULL,'E o custo?');
INSERT INTO "comment" VALUES('b6c15c6d8ad74f8f980e0404a2a46a0d','65b2c731e8a64b9192539e511ead7657','9bf956a7b76b4b07b630f2f51f05d35c',NULL,NULL);
INSERT INTO "comment" VALUES('4de29819ca0b456c9f00351f80b35835','62c89d5af4c74da6a93407cbbda889df','aea9971638644f4bb59c322436e93bfa',NULL,NULL);
INSERT INTO "comment" VALUES('139ca8d7866749dc85df52b5051a7f71','62c89d5af4c74da6a93407cbbda889df','07feb304b5af497f8691a19ac013aa9f',NULL,NULL);
INSERT INTO "comment" VALUES('a8f6bf2d47614080869fc547aa305d84','62c89d5af4c74da6a93407cbbda889df','c8bfbc7687314601bf2746e5a639a631',NULL,NULL);
INSERT INTO "comment" VALUES('a2df1bedaf174da7b86926c103520624','62c89d5af4c74da6a93407cbbda889df','935061dca13c4d249d07589e0f2850c5','No response.',NULL);
INSERT INTO "comment" VALUES('fe52d057b2b74624b441db6ed5d64691','62c89d5af4c74da6a93407cbbda889df','71cbb764ad9f4029a7f707e6d56c022c',NULL,NULL);
INSERT INTO "comment" VALUES('5c4bda48b2ed42f9ae315466b8abe11f','62c89d5af4c74da6a93407cbbda889df','cdc10dc79e0a4acab6602b426ffa295f','No response.',NULL);
INSERT INTO "comment" VALUES('96447788e97d45fe923029575bd08a6a','62c89d5af4c74da6a93407cbbda889df','9bf956a7b76b4b07b630f2f51f05d35c',NULL,NULL);
INSERT INTO "comment" VALUES('6199b02ee79d499cae6d32387428f85f','ad0eb19787d94df0a02aa9e1eb52cabe','aea9971638644f4bb59c322436e93bfa',NULL,NULL);
INSERT INTO "comment" VALUES('0b8243e88e5b421c8385cc9b593a6a08','ad0eb19787d94df0a02aa9e1eb52cabe','07feb304b5af497f8691a19ac013aa9f',NULL,NULL);
INSERT INTO "comment" VALUES('db30b0b7a3dd4253970b27405bf73f4d','ad0eb19787d94df0a02aa9e1eb52cabe','c8bfbc7687314601bf2746e5a639a631',NULL,NULL);
INSERT INTO "comment" VALUES('6829e057cf964631b8febe38f9a3b328','ad0eb19787d94df0a02aa9e1eb52cabe','935061dca13c4d249d07589e0f2850c5',NULL,NULL);
INSERT INTO "comment" VALUES('832da99e456943abaeb5ebc9ca1ade0b','ad0eb19787d94df0a02aa9e1eb52cabe','71cbb764ad9f4029a7f707e6d56c022c',NULL,NULL);
INSERT INTO "comment" VALUES('321dc6353c1d4fb0b7b8d347a4fde405','ad0eb19787d94df0a02aa9e1eb52cabe','cdc10dc79e0a4acab6602b426ffa295f',NULL,NULL);
INSERT INTO "comment" VALUES('9b3ca88fc6df4977a4518bd1c402877c','ad0eb19787d94df0a02aa9e1eb52cabe','9bf956a7b76b4b07b630f2f51f05d35c',NULL,NULL);
INSERT INTO "comment" VALUES('af20aea41ccc4a2e9672bc5a1b649989','a56c5052fd0d426b9a5bb15c016bfda8','aea9971638644f4bb59c322436e93bfa',NULL,NULL);
INSERT INTO "comment" VALUES('5bc5f71d835b4bf38a19b46a3de97ea6','a56c5052fd0d426b9a5bb15c016bfda8','07feb304b5af497f8691a19ac013aa9f',NULL,NULL);
INSERT INTO "comment" VALUES('46a1aeb8974941ac9174ed6cf8bd2c30','a56c5052fd0d426b9a5bb15c016bfda8','c8bfbc7687314601bf2746e5a639a631',NULL,NULL);
INSERT INTO "comment" VALUES('d2e00285a15b4580b8ca5c3b2e789dfa','a56c5052fd0d426b9a5bb15c016bfda8','935061dca13c4d249d07589e0f2850c5',NULL,NULL);
INSERT INTO "comment" VALUES('5ede492667a64fd984e1b8874ecea23e','a56c5052fd0d426b9a5bb15c016bfda8','71cbb764ad9f4029a7f707e6d56c022c',NULL,NULL);
INSERT INTO "comment" VALUES('f11a773d41024d6c9ee9a37d131270d4','a56c5052fd0d426b9a5bb15c016bfda8','cdc10dc79e0a4acab6602b426ffa295f',NULL,NULL);
INSERT INTO "comment" VALUES('fcb5a4346c104f4b828a399744328375','a56c5052fd0d426b9a5bb15c016bfda8','9bf956a7b76b4b07b630f2f51f05d35c',NULL,NULL);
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
INSERT INTO "grade" VALUES('581b772bb0234ec6bdf95cf047df39fc','65b2c731e8a64b9192539e511ead7657','471c431e71fb43f6bdd1da805f3ec4f0',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('880446ed7e344e7fa489a3755e0599e8','65b2c731e8a64b9192539e511ead7657','edf0a54ab8c2408ba1bef91d10324728',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('b517f10e33104f399979b44f99eb7281','65b2c731e8a64b9192539e511ead7657','18d20b8c8e7e41d995a50838c29ab6b8',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('0096c1250f504d3a8d6509d149b41a35','65b2c731e8a64b9192539e511ead7657','e4c446da02a04acfa42bc196c5f8fda6',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('07e12eca1b034ad4b08a95fced30eb3d','65b2c731e8a64b9192539e511ead7657','bff1020652304bed830ff2cec7d8320f',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('b5022e1be4a44288b617e309a3cf629b','65b2c731e8a64b9192539e511ead7657','272f262fbe264ea69e24ecc9e0c79f09',NULL,2.5,NULL,0);
INSERT INTO "grade" VALUES('81040e9d164c4704b9b21adca9ac0235','65b2c731e8a64b9192539e511ead7657','784728540d634a348d7efc1153159250',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('ec49216de61d4781a1b9edfed4abf8cf','62c89d5af4c74da6a93407cbbda889df','471c431e71fb43f6bdd1da805f3ec4f0',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('385d9b9586d94ef4a2bfc0d1a9d88476','62c89d5af4c74da6a93407cbbda889df','edf0a54ab8c2408ba1bef91d10324728',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('967bcf0a799f42feb2e76acd3b29ffbb','62c89d5af4c74da6a93407cbbda889df','18d20b8c8e7e41d995a50838c29ab6b8',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('08eb13932c684d46be75013be5bb543e','62c89d5af4c74da6a93407cbbda889df','e4c446da02a04acfa42bc196c5f8fda6',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('d6a75842e7a6410c9a07c0a32a0a553a','62c89d5af4c74da6a93407cbbda889df','bff1020652304bed830ff2cec7d8320f',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('23442bd5c9ae47bc8c1a24fb839b1af9','62c89d5af4c74da6a93407cbbda889df','272f262fbe264ea69e24ecc9e0c79f09',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('3bbac94f25504eb1abca6eef5b7f4a66','62c89d5af4c74da6a93407cbbda889df','784728540d634a348d7efc1153159250',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('a529ea46107245d7ac70be4e9882047d','ad0eb19787d94df0a02aa9e1eb52cabe','471c431e71fb43f6bdd1da805f3ec4f0',4.28571428571428547638e-01,NULL,NULL,0);
INSERT INTO "grade" VALUES('89db7aae325f4b3f91dfb3e39c3d81eb','ad0eb19787d94df0a02aa9e1eb52cabe','edf0a54ab8c2408ba1bef91d10324728',4.28571428571428547638e-01,NULL,NULL,0);
INSERT INTO "grade" VALUES('c6dd70053db642bd887cb202077d9ad6','ad0eb19787d94df0a02aa9e1eb52cabe','18d20b8c8e7e41d995a50838c29ab6b8',8.57142857142857095276e-01,NULL,NULL,0);
INSERT INTO "grade" VALUES('7fcf0259ede44427979b68e7bfeaa30d','ad0eb19787d94df0a02aa9e1eb52cabe','e4c446da02a04acfa42bc196c5f8fda6',8.57142857142857095276e-01,NULL,NULL,0);
INSERT INTO "grade" VALUES('ce0ad418a72a44ae88b9611cf79d42df','ad0eb19787d94df0a02aa9e1eb52cabe','bff1020652304bed830ff2cec7d8320f',1.71428571428571419055e+00,NULL,NULL,0);
INSERT INTO "grade" VALUES('9885ec66bcf5408382157b71fa2ffd92','ad0eb19787d94df0a02aa9e1eb52cabe','272f262fbe264ea69e24ecc9e0c79f09',1.28571428571428580944e+00,NULL,NULL,0);
INSERT INTO "grade" VALUES('fb9ece2bb9cd458cb81fc33ceeb5226d','ad0eb19787d94df0a02aa9e1eb52cabe','784728540d634a348d7efc1153159250',4.28571428571428547638e-01,NULL,NULL,0);
INSERT INTO "grade" VALUES('f7113372fdd5479c9114b90e0a4c764d','a56c5052fd0d426b9a5bb15c016bfda8','471c431e71fb43f6bdd1da805f3ec4f0',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('3932b7785ed149198d350009c8578ae7','a56c5052fd0d426b9a5bb15c016bfda8','edf0a54ab8c2408ba1bef91d10324728',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('fe36cbfe614441dcabf09ab5d1287c8e','a56c5052fd0d426b9a5bb15c016bfda8','18d20b8c8e7e41d995a50838c29ab6b8',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('8ae9084027644d6cb3229ac37163667a','a56c5052fd0d426b9a5bb15c016bfda8','e4c446da02a04acfa42bc196c5f8fda6',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('6bc8a316157f48c5bdf60d05070072a2','a56c5052fd0d426b9a5bb15c016bfda8','bff1020652304bed830ff2cec7d8320f',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('13579f63fb87494b973009490b15dddd','a56c5052fd0d426b9a5bb15c016bfda8','272f262fbe264ea69e24ecc9e0c79f09',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('7727bf9c7e43424aaa16f65ff696b0f3','a56c5052fd0d426b9a5bb15c016bfda8','784728540d634a348d7efc1153159250',1.0,NULL,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('471c431e71fb43f6bdd1da805f3ec4f0',1.0,'code');
INSERT INTO "grade_cells" VALUES('edf0a54ab8c2408ba1bef91d10324728',1.0,'code');
INSERT INTO "grade_cells" VALUES('18d20b8c8e7e41d995a50838c29ab6b8',2.0,'code');
INSERT INTO "grade_cells" VALUES('e4c446da02a04acfa42bc196c5f8fda6',2.0,'code');
INSERT INTO "grade_cells" VALUES('bff1020652304bed830ff2cec7d8320f',4.0,'code');
INSERT INTO "grade_cells" VALUES('272f262fbe264ea69e24ecc9e0c79f09',3.0,'markdown');
INSERT INTO "grade_cells" VALUES('784728540d634a348d7efc1153159250',1.0,'code');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('ce6a95bee8934b13acabbd2a124fb7e6','hw','91e4fbfdb7d94ee8906357ee80b3f84d','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('aea9971638644f4bb59c322436e93bfa');
INSERT INTO "solution_cells" VALUES('07feb304b5af497f8691a19ac013aa9f');
INSERT INTO "solution_cells" VALUES('c8bfbc7687314601bf2746e5a639a631');
INSERT INTO "solution_cells" VALUES('935061dca13c4d249d07589e0f2850c5');
INSERT INTO "solution_cells" VALUES('71cbb764ad9f4029a7f707e6d56c022c');
INSERT INTO "solution_cells" VALUES('cdc10dc79e0a4acab6602b426ffa295f');
INSERT INTO "solution_cells" VALUES('9bf956a7b76b4b07b630f2f51f05d35c');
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
INSERT INTO "source_cell" VALUES('b0aa547e7e564ba09d5d9846682bbf9a','title','markdown',1,'# hw

Os números e as especificações deste notebook foram sorteados só para você. Execute primeiro a célula recolhida logo abaixo. Em cada exercício, preencha a célula de resposta e execute a verificação que vem depois dela. A verificação diz se um número tem a forma certa ou se uma função acerta um exemplo; a nota vem depois, com outras entradas. Arredonde só as respostas finais. Você pode fazer as contas em Python e criar células, mas mantenha a primeira linha de cada célula de resposta. Antes de entregar este arquivo, reinicie o kernel e execute tudo.

`gabarito-variant: 0000000000000000`','976e98cfdc47dd13d537e28f39ed184b','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('df94b5cb57cf498b95f30d3d090fd8be','setup','code',1,'# Execute esta célula primeiro: ela carrega o NumPy, o Matplotlib e as verificações.
# gabarito-variant: 0000000000000000
import copy
import traceback
from typing import Any

import matplotlib.pyplot as plt
import numpy as np


class NotYet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Checks:
    def __init__(self, namespace: dict[str, Any], words: dict[str, str]) -> None:
        self.namespace, self.words = namespace, words
        self.passed: set[str] = set()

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

    def letter(self, name: str, letters: str) -> tuple[str, bool, str]:
        good = str(self.namespace.get(name)).strip(" ().").lower() in list(letters)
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
        for (output, wanted), got, tolerance in zip(expected.items(), returned, within, strict=True):
            value = self.array(got)
            if isinstance(wanted, str) or value is None:
                good = isinstance(got, str) and got == wanted
            elif value.squeeze().shape != np.squeeze(wanted).shape:
                return name, False, f"{output}: " + self.say("check-shape", found=value.shape, wanted=np.shape(wanted))
            else:
                good = np.allclose(value.squeeze(), np.squeeze(wanted), rtol=0, atol=tolerance)
            if not good:
                return name, False, self.say("check-differs", output=output, got=got, wanted=np.array(wanted))
        return name, True, self.say("check-example")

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
    "check-differs": "no exemplo, {output} deveria ser\n{wanted}\ne o seu é\n{got}",
    "check-example": "acerta o exemplo. A correção usa outras entradas.",
    "check-waiting": "Esta célula roda quando passar a verificação de: {names}."
})
ready = checks.ready','3ef7e93c17b691c49f2e4408a162ac56','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('5d11487f0b794154a53c478e8f26246f','what-to-shuffle-prompt','markdown',1,'### Exercício 1: Embaralhar entre épocas (1 pt)

Um lote de frases independentes tem formato $B\times T\times d_x$. O que pode ser reembaralhado a cada época sem estragar o que a RNN deve aprender?

- **(a)** As frases, cada uma levando consigo os seus alvos
- **(b)** Os passos de tempo, cada um levando consigo o seu alvo
- **(c)** Os atributos, do mesmo modo em todas as frases
- **(d)** Nada, pois um modelo recorrente depende de toda ordem','145f5de8607e2c0eb7e88d68ba1374b1','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('20ea71b4a28e4967b78cc6c5811a3809','what-to-shuffle-answer','code',0,'# gabarito: answer what-to-shuffle
what_to_shuffle = None  # uma destas: "a", "b", "c", "d"','088f8f7a554a67924e80d7dcdf60bd82','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('2893dc96856d4fdbbcc415aefe52aa77','what-to-shuffle-check','code',1,'# gabarito: check what-to-shuffle
checks.report(
    checks.letter("what_to_shuffle", "abcd"),
)','a7acd40586e1990362d135e720b3b108','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('7f0c5b56534641aeb4c014c2b3ce2580','rnn-parameter-count-prompt','markdown',1,'### Exercício 2: Contagem de parâmetros (1 pt)

Uma rede de Elman tem $d_x = 10$ atributos de entrada, $d_h = 32$ unidades ocultas e $d_y = 5$ saídas. Ela lê sequências de $T = 100$ passos, partindo do estado fixo $h_0 = 0$:

$$
h_t = \tanh(W_{xh} x_t + W_{hh} h_{t-1} + b_h)
$$

$$
o_t = W_{hy} h_t + b_y
$$

Quantos números treináveis ela tem ao todo?

**`n_parameters`**: Responda com um número inteiro.','f381570e347e31413633873bebfb535d','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('96dee07f14a34263b1f1f83ce21d512f','rnn-parameter-count-answer','code',0,'# gabarito: answer rnn-parameter-count
n_parameters = None  # um número (sem decimais nem ponto de milhar)','7a4c0b2e83d1996335c09224037721f3','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('e8a482a6a016469284b6ea501ea1e7d1','rnn-parameter-count-check','code',1,'# gabarito: check rnn-parameter-count
checks.report(
    checks.numbers("n_parameters", shape=(), whole=True),
)','337fb4b21c36595eef29a6eb31bd7273','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('b0ac0b09ed7846eeb36f6a745164f589','rnn-parameter-formula-prompt','markdown',1,'### Exercício 3: O número de parâmetros como fórmula (2 pt)

Uma rede lê sequências de $T$ passos, com $d_x$ atributos em cada um. Escreva o número de parâmetros treináveis como fórmula, usando só os símbolos necessários.

- Ela tem uma camada de Elman com $d_h$ unidades.
- Uma camada tem sua própria matriz de entrada, sua própria matriz recorrente e um vetor de viés.
- O estado inicial de cada camada é fixo em zero.
- O estado do topo alimenta uma camada linear de saída com $d_y$ saídas e com viés.

**`parameter_formula`**: Responda com uma fórmula em `d_x`, `d_h`, `d_y`, `T`. Use `^` para potências.','54fa0ee5c4fe598c5d7dd63dc939abac','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('85086ba97571437fa6ae3ec0ec844336','rnn-parameter-formula-answer','code',0,'# gabarito: answer rnn-parameter-formula
parameter_formula = None  # uma fórmula entre aspas, "..."','3fb5fe2a269cbd5bf6278f5445056931','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('8c40683c607a4b558fca4a922c9bc7b3','rnn-parameter-formula-check','code',1,'# gabarito: check rnn-parameter-formula
checks.report(
    checks.formula("parameter_formula"),
)','387c782df63f4726d7b8410e0f3467e3','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('c1d99dc71d19447486cd95ea09eb4f65','lm-clipping-prompt','markdown',1,'### Exercício 4: Um limite de velocidade para o treino (2 pt)

Escreva `clip_gradients(dW_xh, dW_hh, db_h, dW_hy, db_y)`. Pense em todos os elementos dos cinco arrays como um único vetor longo $g$ e aplique o recorte (*clipping*) à sua norma euclidiana, com limiar $\theta = 1$:

$$
g \leftarrow \min \left( 1, \frac{\theta}{\|g\|} \right) g
$$

Devolva os cinco arrays, na mesma ordem e com os mesmos formatos.','9182c4b5779568f046b607136dafd8d5','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('3e4a920b361f4f5dbfc95a10fa52aebd','lm-clipping-answer','code',0,'# gabarito: answer lm-clipping
def clip_gradients(dW_xh, dW_hh, db_h, dW_hy, db_y):
    # Troque a próxima linha pelo seu código.
    raise NotImplementedError','7e83bd80530863b80b23c9038dfe027f','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('953704be4df4491aa5053c9bcc1b8f03','lm-clipping-check','code',1,'# gabarito: check lm-clipping
checks.report(
    checks.function(
        "clip_gradients",
        arguments=(
            np.array([[-0.59, 2.08]]),  # dW_xh
            np.array([[-2.08]]),  # dW_hh
            np.array([0.59]),  # db_h
            np.array([[1.19], [2.08]]),  # dW_hy
            np.array([0.3, -0.89]),  # db_y
        ),
        expected={
            "dW_xh": [[-0.1476218, 0.5204295]],
            "dW_hh": [[-0.5204295]],
            "db_h": [0.1476218],
            "dW_hy": [[0.2977457], [0.5204295]],
            "db_y": [0.075062, -0.2226838],
        },
        within=[0.00011, 0.00011, 3.2e-05, 0.00011, 4.7e-05],
    ),
    checks.function(
        "clip_gradients",
        arguments=(
            np.array([[-0.16, -0.08]]),  # dW_xh
            np.array([[-0.04]]),  # dW_hh
            np.array([0.16]),  # db_h
            np.array([[0.32], [-0.32]]),  # dW_hy
            np.array([0.32, 0.04]),  # db_y
        ),
        expected={
            "dW_xh": [[-0.16, -0.08]],
            "dW_hh": [[-0.04]],
            "db_h": [0.16],
            "dW_hy": [[0.32], [-0.32]],
            "db_y": [0.32, 0.04],
        },
        within=[3.4e-05, 1e-05, 3.4e-05, 6.6e-05, 6.6e-05],
    ),
)','0374a2fea1780281d516b0718d0a0ca1','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('7a5b50eb2c154d1db606c37b6eb6bb35','som-update-prompt','markdown',1,'### Exercício 5: Uma atualização do SOM à mão (4 pt)

Um mapa tem duas unidades, com protótipos $w_1 = (0{,}5;\ 0{,}6;\ 0{,}8)$ e $w_2 = (0{,}4;\ 0{,}2;\ 0{,}5)$. Ele recebe o exemplo $x = (0{,}8;\ 0{,}7;\ 0{,}4)$.

Faça uma atualização, $w_i'' = w_i + \eta H_i (x - w_i)$, com taxa de aprendizado $\eta = 0{,}5$. A influência $H_i$ vale 1 para a vencedora e 0,4 para a outra unidade.

**`distances`**: Os quadrados das distâncias euclidianas, $\lVert x - w_1 \rVert^2$ e $\lVert x - w_2 \rVert^2$, nessa ordem. Responda com um vetor de 2 entradas, com 2 ou mais casas decimais.

**`winner`**: Qual unidade vence?

- **(a)** Unidade 1
- **(b)** Unidade 2

**`w1_new`**: O novo protótipo $w_1''$. Responda com um vetor de 3 entradas, com 3 ou mais casas decimais.

**`w2_new`**: O novo protótipo $w_2''$. Responda com um vetor de 3 entradas, com 3 ou mais casas decimais.','0596db04c92f7f4b07d76852d718a01c','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('1374d0c9416041c288ec8b84d169b7fc','som-update-answer','code',0,'# gabarito: answer som-update
distances = None  # uma lista, [..., ...] (em Python, com ponto decimal)
winner = None  # uma destas: "a", "b"
w1_new = None  # uma lista, [..., ...] (em Python, com ponto decimal)
w2_new = None  # uma lista, [..., ...] (em Python, com ponto decimal)','49cb4dd788d9c6cbf58d68976fe5cf81','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('b3a56420c19a4d63a072d95daca23d55','som-update-check','code',1,'# gabarito: check som-update
checks.report(
    checks.numbers("distances", shape=(2,)),
    checks.letter("winner", "ab"),
    checks.numbers("w1_new", shape=(3,)),
    checks.numbers("w2_new", shape=(3,)),
)','0f9427a0d1faecb4b59f359fba5dde3c','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('e4f3e0720a264ba9a32d95d212412c70','explain-weight-sharing-prompt','markdown',1,'### Exercício 6: Por que o comprimento não conta (3 pt)

Um colega vê uma rede de Elman desdobrada em 100 passos e diz: "São 100 camadas, então ela tem 100 vezes os parâmetros da rede de um passo." Em um parágrafo curto, diga onde está o erro, qual é a consequência para o gradiente de $W_{hh}$ e o que de fato cresce com o comprimento $T$.','43d755704371b2e3e030555fb1ae7279','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('fd09cb1a81544e8fb6874d8ae8d4705d','explain-weight-sharing-answer','markdown',0,'<!-- gabarito: answer explain-weight-sharing -->
*Clique duas vezes nesta célula e escreva aqui a sua resposta.*','10cb795b2867bd505a278f7ea8763b41','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('1271525c5493439fbb39263951b0c2fe','ohm-prompt','markdown',1,'### Exercício 7: Lei de Ohm (1 pt)

Um resistor de 120 Ω é ligado a 9 V. Qual é a corrente, em miliamperes?

**`ohm`**: Responda com um número, com 1 ou mais casas decimais.','467c3f917529174ad030d832f2017dda','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('e33a9aa976ac417494d06f52d2c3e72b','ohm-answer','code',0,'# gabarito: answer ohm
ohm = None  # um número (em Python, com ponto decimal)','c14071c60068e0a8c27f84e3535dba22','ce6a95bee8934b13acabbd2a124fb7e6');
INSERT INTO "source_cell" VALUES('902d6bfeced648669f71ee45a8d1d095','ohm-check','code',1,'# gabarito: check ohm
checks.report(
    checks.numbers("ohm", shape=()),
)','dd68613270518a9be8ed5bdd7d9a86d8','ce6a95bee8934b13acabbd2a124fb7e6');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ana','Simulated','Ana','ana@uni.example',NULL);
INSERT INTO "student" VALUES('bia','Simulated','Bia','bia@uni.example',NULL);
INSERT INTO "student" VALUES('caio','Simulated','Caio','caio@uni.example',NULL);
INSERT INTO "student" VALUES('dora','Simulated','Dora','dora@uni.example',NULL);
INSERT INTO "student" VALUES('eli','Simulated','Eli','eli@uni.example',NULL);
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
INSERT INTO "submitted_assignment" VALUES('e3dd8af307724fad847a407d5cdc21d5','91e4fbfdb7d94ee8906357ee80b3f84d','ana','2021-03-02 02:30:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('2286ad02282f486b9a40b56d76806873','91e4fbfdb7d94ee8906357ee80b3f84d','bia','2021-03-03 13:00:00.000000','1970-01-02 00:00:59.000000');
INSERT INTO "submitted_assignment" VALUES('ec1b1433825f4aef9fda7658743e6274','91e4fbfdb7d94ee8906357ee80b3f84d','caio','2021-03-01 23:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('a45ec3e07adc42188000776dc096bc4f','91e4fbfdb7d94ee8906357ee80b3f84d','dora','2021-03-01 15:00:00.000000',NULL);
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
INSERT INTO "submitted_notebook" VALUES('65b2c731e8a64b9192539e511ead7657','e3dd8af307724fad847a407d5cdc21d5','ce6a95bee8934b13acabbd2a124fb7e6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('62c89d5af4c74da6a93407cbbda889df','2286ad02282f486b9a40b56d76806873','ce6a95bee8934b13acabbd2a124fb7e6',0,0.8);
INSERT INTO "submitted_notebook" VALUES('ad0eb19787d94df0a02aa9e1eb52cabe','ec1b1433825f4aef9fda7658743e6274','ce6a95bee8934b13acabbd2a124fb7e6',0,NULL);
INSERT INTO "submitted_notebook" VALUES('a56c5052fd0d426b9a5bb15c016bfda8','a45ec3e07adc42188000776dc096bc4f','ce6a95bee8934b13acabbd2a124fb7e6',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
