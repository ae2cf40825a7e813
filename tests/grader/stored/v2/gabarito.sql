BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE attempts (
	id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	quiz TEXT NOT NULL, 
	student TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	granted_until DATETIME, 
	sealed_at DATETIME, 
	submitted BOOLEAN NOT NULL, mode TEXT, 
	PRIMARY KEY (id), 
	CONSTRAINT attempts_number UNIQUE (student, quiz, number)
);
INSERT INTO "attempts" VALUES(1,1,'semana','ana','2021-03-01 14:39:28.355072',NULL,'2021-03-01 14:39:28.355072',1,'homework');
INSERT INTO "attempts" VALUES(2,2,'semana','ana','2021-03-01 14:39:29.411825',NULL,'2021-03-01 14:39:29.411825',1,'homework');
INSERT INTO "attempts" VALUES(3,1,'semana','joao','2021-03-01 14:39:29.557364',NULL,'2021-03-01 14:39:29.557364',1,'homework');
INSERT INTO "attempts" VALUES(4,2,'semana','joao','2021-03-01 14:39:29.736001',NULL,'2021-03-01 14:39:29.736001',1,'homework');
INSERT INTO "attempts" VALUES(5,1,'semana','celia','2021-03-01 14:39:29.923465',NULL,'2021-03-01 14:39:29.923465',1,'homework');
INSERT INTO "attempts" VALUES(6,1,'semana','davi','2021-03-01 14:39:30.089924',NULL,'2021-03-01 14:39:30.089924',1,'homework');
INSERT INTO "attempts" VALUES(7,1,'prova','ana','2021-03-01 14:39:32.867667',NULL,'2021-03-01 14:39:32.932166',1,NULL);
INSERT INTO "attempts" VALUES(8,1,'prova','joao','2021-03-01 14:39:32.964032',NULL,'2021-03-01 14:39:33.052170',1,NULL);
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
INSERT INTO "audit" VALUES(1,'2021-03-01 14:39:33.134388','Monitor A','mark','prova','ana','attempt 1, question 2 (explique): 0 -> 0.6667','Lida por quem corrigiu');
INSERT INTO "audit" VALUES(2,'2021-03-01 14:39:33.171159','Monitor A','mark','prova','joao','attempt 1, question 2 (explique): 0 -> 0.3333','Lida por quem corrigiu');
CREATE TABLE claims (
	question TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	marker TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (question, answer)
);
CREATE TABLE codes (
	role TEXT NOT NULL, 
	person TEXT NOT NULL, 
	salt TEXT NOT NULL, 
	handle TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	PRIMARY KEY (role, person), 
	CONSTRAINT codes_handle UNIQUE (handle)
);
INSERT INTO "codes" VALUES('student','ana','ee7fe7703f7aaa6f06e753a5393dde51','033a0678bb8b26eae6ffbe861dc946bd86e793bb15a0a6f91701f9cf2611f151','bb55598ea2bd715f43e5ff8a6ffe9552d158165f4f81266491e0ff56b9b08c67');
INSERT INTO "codes" VALUES('student','celia','d88367f50f50e8c7bd24b7eccec56c2c','55fbcbf9f900cf96ec30191f398c5fdfcadf5dfc9ab2eb31006026e0706b1d1c','e276b1017b2cc6e19862837f162fb5124e002f6a9e813b1e470e1c72d6c60a8d');
INSERT INTO "codes" VALUES('student','davi','bbc0264919a6c4a31640f84e096b68ee','042b53a987bd923dd6877452d80e472ef8fa1efdabe4f11f2d8b99ad41ae9533','45230660d0caaba4230907a1699668d48ed4d9f9cde8f85015487b45b76e742e');
INSERT INTO "codes" VALUES('student','joao','bb07e68169223b4bef5c130753a86d2b','32e4f17c8d920da54aaf3efed688e3d0362864f1837c4285625c080cfdb62b5d','a66529ab795e4ec92216c701ad94200e36c9e947cd8efc0914b6e778219e7574');
INSERT INTO "codes" VALUES('instructor','Docente','a2c55231b8c0249eb36a1ece8ff446b7','8a50f139f4e4a2a7a2a971e8c10916dd87edd6f002bab17c2f6b77c0ce8f7022','8560e0af47e789463345df71daa891f6d8411aa6c029c0f6b9cd6f18553c1373');
INSERT INTO "codes" VALUES('assistant','Monitor A','78f047c9422fcaeccea70a1d8d5328f0','9e8e27e50a34ec256ac202b28beefc4cc76f9bfd2b1c6ddc2a76e5ae76394513','6a76d13b5ed5065cd32f95daf8f3d260b9c37fd827233e3630eb193e8a29f23e');
INSERT INTO "codes" VALUES('assistant','Monitora B','d3d9139732219ea167f246b16fcdd22c','9214dd040c44a772806cd45f814878bc7e5f68837efec698d582e62b6356b0d4','c9c9f57810c5a46497175fcdded5773e553e762e1fe9d6eff393a6bf776d059f');
CREATE TABLE grants (
	quiz TEXT NOT NULL, 
	student TEXT NOT NULL, 
	minutes DOUBLE NOT NULL, closes DATETIME, earlier JSON, 
	PRIMARY KEY (quiz, student)
);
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
	variant TEXT NOT NULL, versions TEXT, marking TEXT, draft TEXT, 
	PRIMARY KEY (attempt, number), 
	CONSTRAINT items_attempt FOREIGN KEY(attempt) REFERENCES attempts (id)
);
INSERT INTO "items" VALUES(1,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:29.345905','pt','{"reta": "35,0"}','{"exercise": "reta", "given": {"a": 5, "b": 9, "x": 7}, "order": {}, "cases": {}, "examples": {}, "rule": 2}',NULL,NULL,NULL);
INSERT INTO "items" VALUES(2,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:29.515081','pt','{"reta": "29,0"}','{"exercise": "reta", "given": {"a": 7, "b": 8, "x": 3}, "order": {}, "cases": {}, "examples": {}, "rule": 2}',NULL,NULL,NULL);
INSERT INTO "items" VALUES(3,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:29.690229','pt','{"reta": "54,0"}','{"exercise": "reta", "given": {"a": 9, "b": 6, "x": 6}, "order": {}, "cases": {}, "examples": {}, "rule": 2}',NULL,NULL,NULL);
INSERT INTO "items" VALUES(4,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:29.858244','pt','{"reta": "1234,5"}','{"exercise": "reta", "given": {"a": 5, "b": 9, "x": 11}, "order": {}, "cases": {}, "examples": {}, "rule": 2}',NULL,NULL,NULL);
INSERT INTO "items" VALUES(5,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:30.047154','pt','{"reta": "22,0"}','{"exercise": "reta", "given": {"a": 2, "b": 4, "x": 9}, "order": {}, "cases": {}, "examples": {}, "rule": 2}',NULL,NULL,NULL);
INSERT INTO "items" VALUES(6,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:30.224085','pt','{"reta": "68,0"}','{"exercise": "reta", "given": {"a": 9, "b": 5, "x": 7}, "order": {}, "cases": {}, "examples": {}, "rule": 2}',NULL,NULL,NULL);
INSERT INTO "items" VALUES(7,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:32.916023','en','{"reta": "16,0"}','{"exercise": "reta", "given": {"a": 2, "b": 4, "x": 8}, "order": {}, "cases": {}, "examples": {}, "rule": 2}','{"reta": 1}',NULL,NULL);
INSERT INTO "items" VALUES(7,2,'explique','explique',1.0,0.6667,'2021-03-01 14:39:32.925156','en','{"explique": "Erra em dados novos."}','{"exercise": "explique", "given": null, "order": {}, "cases": {}, "examples": {}, "rule": 2}','{"explique": 1}','{"ticks": ["2"], "extra": 0.0, "comment": "Lido.", "marker": "Monitor A"}',NULL);
INSERT INTO "items" VALUES(8,1,'reta','reta',1.0,NULL,'2021-03-01 14:39:33.048033','en','{"reta": "40,0"}','{"exercise": "reta", "given": {"a": 4, "b": 8, "x": 8}, "order": {}, "cases": {}, "examples": {}, "rule": 2}','{"reta": 2}',NULL,NULL);
INSERT INTO "items" VALUES(8,2,'explique','explique',1.0,0.3333,'2021-03-01 14:39:33.036654','en','{"explique": "Decora o treino."}','{"exercise": "explique", "given": null, "order": {}, "cases": {}, "examples": {}, "rule": 2}','{"explique": 1}','{"ticks": ["1"], "extra": 0.0, "comment": "Lido.", "marker": "Monitor A"}',NULL);
CREATE TABLE lti_facts (
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE lti_nonces (
	nonce TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (nonce)
);
CREATE TABLE lti_scores (
	id INTEGER NOT NULL, 
	lms_course TEXT NOT NULL, 
	assessment TEXT NOT NULL, 
	student TEXT NOT NULL, 
	lms_user TEXT NOT NULL, 
	line_item TEXT NOT NULL, 
	points DOUBLE NOT NULL, 
	max_points DOUBLE NOT NULL, 
	confirmed BOOLEAN NOT NULL, 
	tries INTEGER NOT NULL, 
	tried_at DATETIME, 
	error TEXT NOT NULL, 
	PRIMARY KEY (id)
);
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
CREATE TABLE sessions (
	digest TEXT NOT NULL, 
	role TEXT NOT NULL, 
	person TEXT NOT NULL, 
	via TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "sessions" VALUES('03e3f96be5f8a36235f1278d669e1804abd7b649f111c5aa463902a41e2ae7f7','student','ana','code','2021-08-28 14:39:22.407980');
INSERT INTO "sessions" VALUES('3cd8f8514e1e25115a11a5ba444e771217c1313a43fd2b5de1207122ca9b6e6f','student','celia','code','2021-08-28 14:39:22.423922');
INSERT INTO "sessions" VALUES('27cff218a57353f1395b18855790aeb45f6bd941058864a7a1e7ec8e86b8a868','student','davi','code','2021-08-28 14:39:22.431795');
INSERT INTO "sessions" VALUES('85a1b74911a1a718ce98de7232a75e74d9b475b7f305818d71bc4c47b77ae44a','student','joao','code','2021-08-28 14:39:22.443412');
INSERT INTO "sessions" VALUES('cd2dd441e6f5a7d32874d7e1fd3e6b1627b25be5a3a9353ac8d711cd4fed71e1','instructor','Docente','code','2021-03-02 02:39:23.889858');
INSERT INTO "sessions" VALUES('1a6b97651c900d2d87b4ebac6ed05a72110af694120768d599dd3533a6a22a57','assistant','Monitor A','code','2021-03-02 02:39:25.563207');
INSERT INTO "sessions" VALUES('52cbc58666c357fcba3fd50b8d89ed5195e2a23201a8bda14a339c35f755a320','assistant','Monitora B','code','2021-03-02 02:39:26.686303');
CREATE TABLE voids (
	quiz TEXT NOT NULL, 
	exercise TEXT NOT NULL, 
	PRIMARY KEY (quiz, exercise)
);
CREATE INDEX guesses_at ON guesses (at);
CREATE INDEX guesses_target ON guesses (target, at);
CREATE INDEX sessions_person ON sessions (role, person);
CREATE INDEX attempts_quiz ON attempts (quiz);
COMMIT;
