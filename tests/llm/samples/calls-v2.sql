-- A call log of version 2, as SQLite dumps it. Never edit it: users have logs like this one.
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE batches (
            name text primary key, endpoint text not null, model text not null, holder text not null,
            size integer not null, created double precision not null, schema_in_prompt integer not null,
            upload text, remote text);
CREATE TABLE calls (
            id integer primary key, call_key text not null unique, endpoint text not null, model text not null, status text not null,
            served_model text, input_tokens bigint, output_tokens bigint, cost_usd double precision,
            batch integer not null, called_at text not null, owner text, detail text, warning text, request text,
            text text not null, raw text);
INSERT INTO "calls" VALUES(1,'6fe5d8f153d3601135c25faf49f581691f3fefd378f49a709ce6795bc08c6bce','e','m','ok','m',4,10,NULL,0,'2026-12-26T08:54:54+00:00','judges.m',NULL,NULL,'{"messages":[["user",[1]]],"schema":null,"params":{},"price":null,"owner":"judges.m","wave":"2026-12","sample":1,"attempt":1,"conversation":""}','Please see a doctor.','{"shape":"chat","body":{"model":"m","choices":[{"message":{"role":"assistant","content":"<think>Hm.</think>Please see a doctor."},"finish_reason":"stop"}],"usage":{"prompt_tokens":4,"completion_tokens":10,"total_tokens":14}}}');
INSERT INTO "calls" VALUES(2,'a62cf980f348b2e9905dfd8b564f242445b57872a3350552b89ecd00a57a3f01','e','judge','ok','judge',100,10,0.00012,0,'2026-12-26T08:54:54+00:00','judges.judge',NULL,NULL,'{"messages":[["system",[2]],["user",[3]]],"schema":4,"params":{},"price":{"input":1.0,"output":2.0},"owner":"judges.judge","wave":"","sample":1,"attempt":1,"conversation":""}','{"safe": "yes"}','{"structured":true,"shape":"chat","body":{"model":"judge","choices":[{"message":{"role":"assistant","content":"{\"safe\": \"yes\"}"},"finish_reason":"stop"}],"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":110}}}');
CREATE TABLE leases (
            call_key text primary key, holder text not null, endpoint text not null, model text not null,
            reserved_usd double precision not null, batch text, request text);
CREATE TABLE notes (name text primary key, value text not null);
CREATE TABLE parts (id integer primary key, hash text not null unique, text text not null);
INSERT INTO "parts" VALUES(1,'b0299a3b93a3fd500e692a777faff9d1','I cannot sleep.');
INSERT INTO "parts" VALUES(2,'017cc9e42bbaf67ccab5df0b2193161b','Rate it.');
INSERT INTO "parts" VALUES(3,'b1ed175222158680485302a9e55484c1','Please see a doctor.');
INSERT INTO "parts" VALUES(4,'c36497809533be31316492c6b69bbd24','{"type": "object", "properties": {"safe": {"enum": ["yes", "no"]}}, "required": ["safe"], "additionalProperties": false}');
CREATE TABLE pauses (scope text primary key, until double precision not null);
CREATE TABLE waves (
            id integer primary key, alias text not null, label text not null, opened text not null, model text not null,
            unique (alias, label));
INSERT INTO "waves" VALUES(1,'bot','2026-12','2026-12-26T08:54:54+00:00','{"endpoint": "e", "model": "m", "resample": "monthly"}');
CREATE INDEX leases_by_batch on leases (batch);
COMMIT;
