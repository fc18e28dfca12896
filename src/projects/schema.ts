/** Entry N takes a store from format N to format N + 1. A released entry is never edited. Times are epoch ms. */
export const MIGRATIONS = [
  `
  CREATE TABLE projects (
    projectId TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    origin TEXT NOT NULL,
    locked INTEGER NOT NULL DEFAULT 0,
    fileKey TEXT,
    lastRevision INTEGER NOT NULL DEFAULT 0,
    createdAt INTEGER NOT NULL,
    updatedAt INTEGER NOT NULL
  );
  CREATE INDEX projectsByDate ON projects (updatedAt);

  CREATE TABLE revisions (
    fileKey TEXT PRIMARY KEY,
    projectId TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    revision INTEGER,
    kind TEXT NOT NULL,
    hash TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    agent TEXT,
    operation TEXT,
    engine TEXT,
    arguments TEXT,
    editId TEXT,
    createdAt INTEGER NOT NULL,
    UNIQUE (projectId, revision)
  );
  CREATE INDEX revisionsByHash ON revisions (hash);
  CREATE INDEX unappliedResults ON revisions (editId) WHERE kind = 'result';

  CREATE TABLE discarded (hash TEXT PRIMARY KEY);
  CREATE TRIGGER discardPicture AFTER DELETE ON revisions BEGIN
    INSERT INTO discarded SELECT old.hash WHERE old.hash NOT IN discarded;
  END;

  CREATE TABLE usage (
    editId TEXT PRIMARY KEY,
    projectId TEXT NOT NULL,
    agent TEXT NOT NULL,
    operation TEXT NOT NULL,
    engine TEXT NOT NULL,
    milliseconds INTEGER NOT NULL,
    costs TEXT NOT NULL,
    succeeded INTEGER NOT NULL,
    createdAt INTEGER NOT NULL
  );
  CREATE INDEX usageByDate ON usage (createdAt);

  CREATE TABLE browsers (
    browserId TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    pairedAt INTEGER NOT NULL
  );

  CREATE TABLE sessions (
    sessionId TEXT PRIMARY KEY,
    browserId TEXT NOT NULL,
    grantId TEXT NOT NULL,
    agentId TEXT NOT NULL,
    pictureId TEXT NOT NULL,
    projectId TEXT,
    ended TEXT,
    createdAt INTEGER NOT NULL
  );

  CREATE TABLE changes (
    editId TEXT PRIMARY KEY,
    grantId TEXT NOT NULL,
    agentId TEXT NOT NULL,
    projectId TEXT NOT NULL,
    state TEXT NOT NULL,
    record TEXT,
    reply TEXT NOT NULL,
    createdAt INTEGER NOT NULL
  );
  CREATE INDEX openChanges ON changes (grantId) WHERE state = 'open';
  CREATE INDEX changesByProject ON changes (projectId)
  `,
];
