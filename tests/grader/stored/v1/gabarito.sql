BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE attempts (
	id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	quiz TEXT NOT NULL, 
	student TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	granted_until DATETIME, 
	sealed_at DATETIME, 
	submitted BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT attempts_number UNIQUE (student, quiz, number)
);
INSERT INTO "attempts" VALUES(1,1,'exam','ana','2021-04-05 12:05:00.000000',NULL,'2021-04-05 12:05:00.000000',1);
INSERT INTO "attempts" VALUES(2,1,'exam','bia','2021-04-05 12:05:00.000000',NULL,'2021-04-05 12:05:00.000000',1);
INSERT INTO "attempts" VALUES(3,1,'exam','dora','2021-04-05 12:05:00.000000','2021-04-05 13:05:00.000000',NULL,0);
CREATE TABLE audit (
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	quiz TEXT NOT NULL, 
	student TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "audit" VALUES(1,'2021-04-05 12:10:00.000000','Instructor','override','exam','bia','attempt 1, question 1 (ohm): 0 -> 0.5','Só errou a unidade');
INSERT INTO "audit" VALUES(2,'2021-04-05 12:10:00.000000','Instructor','void','exam','','saturated-tanh','Fora da matéria');
INSERT INTO "audit" VALUES(3,'2021-04-05 12:10:00.000000','Instructor','grant-time','exam','dora','15 minutes','Faltou luz');
CREATE TABLE codes (
	role TEXT NOT NULL, 
	person TEXT NOT NULL, 
	salt TEXT NOT NULL, 
	handle TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	PRIMARY KEY (role, person), 
	CONSTRAINT codes_handle UNIQUE (handle)
);
INSERT INTO "codes" VALUES('student','ana','262a88bab76e7eae992fbaaf1ad8c6c6','83df495ce4161e1914aec4db8a78ba314bcd2d09f128efa36a5343321ce216b7','178201a4174f0a93dc78c0a0bb3c06c3a01aad44b8cb8916f3bd61c7e64767dc');
INSERT INTO "codes" VALUES('student','bia','0f6ad87fbd4e3828f1350e4465340943','066c7072c0c58c764321b715bbc1889018b6ffdad0d81db891cda7e98ec554e4','48c16ddcc97119928acaf9f3adbadc73340c98ae61980c18f4b44a991027871a');
INSERT INTO "codes" VALUES('student','caio','6073200618bd5dfd65e68677e21d89fe','754726430c48bbfe64149b6b3105f3fd25106930799595c1b2b6d641480fe4f7','cfbf37fb212c3bf6e244acfc8731ccde1fa25fb3211cb9193adb15600c1cda01');
INSERT INTO "codes" VALUES('student','dora','2fc74547ce63abb862d068c922198c52','6f6d7a593e286310411c68ff22032ed067e9f02d4b0b5c55707cf94b737ae4e4','3917daf8e92a824056ae847b6722086ae2ca9f4f6641acce4d37f23df874a1c4');
INSERT INTO "codes" VALUES('student','eli','cd010c793d3f735ef75bdbe72e3b7b9c','ba74a96162a6904a3e7a9ae147123caba79275622bcf23b91c98c8059c2322b6','8bc441ed09183b3c719c40cdeaa24e7ee3bd7ff4ac67ed0b0ea0917ecbed27fd');
INSERT INTO "codes" VALUES('instructor','Instructor','098f88555231bfb3c6e3c855924e83ea','1625221180ffae584666e7b81397b54a6258a964bab26b3c1b8499722a08c557','b5c8ad8de3f1155bc23a5644f869c940f88f3859b62aaa86001d07bf44dbe8d8');
CREATE TABLE grants (
	quiz TEXT NOT NULL, 
	student TEXT NOT NULL, 
	minutes DOUBLE NOT NULL, 
	PRIMARY KEY (quiz, student)
);
INSERT INTO "grants" VALUES('exam','dora',15.0);
CREATE TABLE guesses (
	target TEXT NOT NULL, 
	at DATETIME NOT NULL
);
CREATE TABLE items (
	attempt INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	exercise TEXT NOT NULL, 
	slot TEXT NOT NULL, 
	worth DOUBLE NOT NULL, 
	override DOUBLE, 
	saved_at DATETIME, 
	language TEXT, 
	answers TEXT, 
	variant TEXT NOT NULL, 
	PRIMARY KEY (attempt, number), 
	CONSTRAINT items_attempt FOREIGN KEY(attempt) REFERENCES attempts (id)
);
INSERT INTO "items" VALUES(1,1,'ohm','ohm',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"ohm": "24,1"}','{"exercise": "ohm", "given": {"volts": 7, "ohms": 290}, "order": {}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(1,2,'what-clipping-does','what-clipping-does',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"what_clipping_does": "c"}','{"exercise": "what-clipping-does", "given": null, "order": {"what_clipping_does": ["unit-norm", "skipped", "rescaled", "capped"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(1,3,'rnn-parameter-formula','rnn-parameter-formula',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"parameter_formula": "4*d_y + 5*d_h^2 + 6*d_h + d_h*d_x + 4*d_h*d_y"}','{"exercise": "rnn-parameter-formula", "given": {"layers": 3, "heads": 4, "hidden_biases": 2, "learns_h0": false, "output_bias": true}, "order": {}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(1,4,'saturated-tanh','saturated-tanh',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"saturated_tanh": "d"}','{"exercise": "saturated-tanh", "given": null, "order": {"saturated_tanh": ["vanishes", "alternates", "steady", "explodes"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(1,5,'rnn-parameter-count','rnn-parameter-count',2.0,NULL,'2021-04-05 12:05:00.000000','pt','{"n_parameters": "e"}','{"exercise": "rnn-parameter-count", "given": {"d_x": 20, "d_h": 31, "d_y": 6, "T": 50}, "order": {"n_parameters": ["forgets-output-bias", "forgets-output-layer", "forgets-biases", "two-hidden-biases", "key"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(2,1,'ohm','ohm',1.0,0.5,'2021-04-05 12:05:00.000000','pt','{"ohm": "0,0"}','{"exercise": "ohm", "given": {"volts": 10, "ohms": 370}, "order": {}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(2,2,'what-clipping-does','what-clipping-does',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"what_clipping_does": "c"}','{"exercise": "what-clipping-does", "given": null, "order": {"what_clipping_does": ["unit-norm", "capped", "rescaled", "skipped"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(2,3,'rnn-parameter-formula','rnn-parameter-formula',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"parameter_formula": "T*(2*d_y + 3*d_h + 5*d_h^2 + d_h*d_x + 2*d_h*d_y)"}','{"exercise": "rnn-parameter-formula", "given": {"layers": 3, "heads": 2, "hidden_biases": 1, "learns_h0": false, "output_bias": true}, "order": {}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(2,4,'saturated-tanh','saturated-tanh',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"saturated_tanh": "c"}','{"exercise": "saturated-tanh", "given": null, "order": {"saturated_tanh": ["alternates", "steady", "vanishes", "explodes"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(2,5,'rnn-parameter-count','rnn-parameter-count',2.0,NULL,'2021-04-05 12:05:00.000000','pt','{"n_parameters": "b"}','{"exercise": "rnn-parameter-count", "given": {"d_x": 18, "d_h": 54, "d_y": 2, "T": 80}, "order": {"n_parameters": ["forgets-biases", "key", "forgets-recurrent-matrix", "forgets-output-bias", "counts-every-step"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(3,1,'ohm','ohm',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"ohm": "65,5"}','{"exercise": "ohm", "given": {"volts": 19, "ohms": 290}, "order": {}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(3,2,'what-clipping-does','what-clipping-does',1.0,NULL,'2021-04-05 12:05:00.000000','pt','{"what_clipping_does": "b"}','{"exercise": "what-clipping-does", "given": null, "order": {"what_clipping_does": ["skipped", "rescaled", "unit-norm", "capped"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(3,3,'rnn-parameter-formula','rnn-parameter-formula',1.0,NULL,NULL,NULL,NULL,'{"exercise": "rnn-parameter-formula", "given": {"layers": 7, "heads": 5, "hidden_biases": 2, "learns_h0": false, "output_bias": false}, "order": {}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(3,4,'saturated-tanh','saturated-tanh',1.0,NULL,NULL,NULL,NULL,'{"exercise": "saturated-tanh", "given": null, "order": {"saturated_tanh": ["steady", "explodes", "vanishes", "alternates"]}, "cases": {}, "examples": {}}');
INSERT INTO "items" VALUES(3,5,'rnn-parameter-count','rnn-parameter-count',2.0,NULL,NULL,NULL,NULL,'{"exercise": "rnn-parameter-count", "given": {"d_x": 12, "d_h": 49, "d_y": 11, "T": 120}, "order": {"n_parameters": ["key", "counts-every-step", "forgets-recurrent-matrix", "forgets-output-bias", "forgets-output-layer"]}, "cases": {}, "examples": {}}');
CREATE TABLE owner (
	course TEXT NOT NULL, 
	PRIMARY KEY (course)
);
CREATE TABLE practice (
	student TEXT NOT NULL, 
	ticket TEXT NOT NULL, 
	exercise TEXT NOT NULL, 
	share DOUBLE NOT NULL, 
	mistakes JSON NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY (student, ticket)
);
INSERT INTO "practice" VALUES('ana','rnn-parameter-count.0','rnn-parameter-count',1.0,'[]','2021-03-01 15:01:00.000000');
INSERT INTO "practice" VALUES('ana','rnn-parameter-count.1','rnn-parameter-count',0.0,'[]','2021-03-01 15:02:00.000000');
CREATE TABLE sessions (
	digest TEXT NOT NULL, 
	role TEXT NOT NULL, 
	person TEXT NOT NULL, 
	via TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "sessions" VALUES('2ee3323a773e926db7de96ef3302c01b622e83fa7ff53cb6e4749bfb1a7a9a6f','student','dora','code','2021-08-28 15:00:00.000000');
CREATE TABLE voids (
	quiz TEXT NOT NULL, 
	exercise TEXT NOT NULL, 
	PRIMARY KEY (quiz, exercise)
);
INSERT INTO "voids" VALUES('exam','saturated-tanh');
CREATE INDEX guesses_target ON guesses (target, at);
CREATE INDEX guesses_at ON guesses (at);
CREATE INDEX sessions_person ON sessions (role, person);
CREATE INDEX attempts_quiz ON attempts (quiz);
COMMIT;
