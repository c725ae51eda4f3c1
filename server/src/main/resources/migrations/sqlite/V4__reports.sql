-- process.bounce: whether a report came with imported history
ALTER TABLE bounces ADD COLUMN past BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE bounces SET past = TRUE
WHERE NOT announced AND NOT scoring AND NOT held AND command_id IS NULL
  AND NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.message_id = bounces.message_id AND NOT d.past);

-- core.mailstore: the mail so far has all been read as a file is, and stays so
ALTER TABLE messages ADD COLUMN from_file BOOLEAN NOT NULL DEFAULT TRUE;
