-- process.bounce
-- Earlier bounces may disable where they were proven, or an operator has released them.
ALTER TABLE bounces ADD COLUMN may_disable BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE bounces SET may_disable = TRUE
WHERE evidence IN ('signed_return_path', 'signed_message_id', 'authenticated_report', 'sender')
   OR EXISTS (SELECT 1 FROM address_decisions d
              WHERE d.address = bounces.address AND d.type = 'released' AND d.note = 'mail ' || bounces.message_id);

ALTER TABLE addresses ADD COLUMN unconfirmed_until BIGINT;
CREATE INDEX addresses_unconfirmed ON addresses (address) WHERE unconfirmed_until IS NOT NULL;

-- A fact. Stored mail fills it when its verdict is derived again.
CREATE TABLE signs_of_life (
    message_id  BIGINT NOT NULL,
    address     TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    PRIMARY KEY (message_id, address)
);
CREATE INDEX signs_of_life_by_address ON signs_of_life (address, received_at);

-- process.pipeline: an input
ALTER TABLE message_flags ADD COLUMN corrected_kind TEXT;

-- core.mailstore
ALTER TABLE messages ADD COLUMN restored_at BIGINT;
CREATE INDEX messages_restored ON messages (id) WHERE restored_at IS NOT NULL;

-- intake.source
ALTER TABLE source_items ADD COLUMN taken BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX source_items_taken ON source_items (source, rank, item_key) WHERE taken AND state = 'left';
