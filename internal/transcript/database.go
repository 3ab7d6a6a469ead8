package transcript

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"modernc.org/sqlite"

	"nexus/internal/fault"
)

// store is how one host keeps its conversations in SQLite.
type store struct {
	// sessions is the table of them, and parent its column that leads from a helper to the one that started it.
	sessions, parent string
	// messages is a table that tells the store from another program's.
	messages string
	read     func(in snapshot, session row, skipped *Skipped) (*Conversation, error)
}

var stores = []store{
	{sessions: "sessions", parent: "parent_session_id", messages: "messages", read: readHermes},
	{sessions: "session", parent: "parent_id", messages: "part", read: readOpenCode},
}

// readDatabase writes nothing, and takes SQLite's own locks, so the host may be running.
func (r *Reader) readDatabase(ctx context.Context, file string) error {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "mode=ro&_pragma=busy_timeout(10000)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	err = r.readSessions(ctx, db)
	if cause, isOfSQLite := errors.AsType[*sqlite.Error](err); isOfSQLite && ctx.Err() == nil {
		return fault.New(fault.Invalid, "the database cannot be read: %v", cause)
	}
	return err
}

func (r *Reader) readSessions(ctx context.Context, db *sql.DB) error {
	var kind store
	var ids []string
	err := within(ctx, db, func(in snapshot) (err error) {
		if kind, err = in.kind(); err == nil {
			ids, err = in.sessionIDs(kind, r.session)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, id := range ids {
		if err := r.readSession(ctx, db, kind, id); err != nil {
			return err
		}
		r.tell(int64(i+1), int64(len(ids)))
	}
	return nil
}

// readSession has a transaction of its own, since a long one would keep the host from emptying its journal.
func (r *Reader) readSession(ctx context.Context, db *sql.DB, kind store, id string) error {
	var c *Conversation
	err := within(ctx, db, func(in snapshot) error {
		sessions, err := in.all("SELECT * FROM "+kind.sessions+" WHERE id = ?", id)
		if len(sessions) == 1 {
			c, err = kind.read(in, sessions[0], &r.Skipped)
		}
		return err
	})
	if err != nil || c == nil { // which the host has just removed
		return err
	}
	return r.take(c)
}

// snapshot is a database as it was at one moment.
type snapshot struct {
	ctx context.Context
	tx  *sql.Tx
}

func within(ctx context.Context, db *sql.DB, read func(snapshot) error) error {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it has written nothing
	return read(snapshot{ctx, tx})
}

func (in snapshot) kind() (store, error) {
	for _, kind := range stores {
		hasSessions, sessionsErr := in.hasColumn(kind.sessions, kind.parent)
		hasMessages, messagesErr := in.hasColumn(kind.messages, "id")
		if err := cmp.Or(sessionsErr, messagesErr); err != nil || hasSessions && hasMessages {
			return kind, err
		}
	}
	return store{}, ErrUnknown
}

func (in snapshot) hasColumn(table, column string) (bool, error) {
	found, err := in.all("SELECT name FROM pragma_table_info(?) WHERE name = ?", table, column)
	return len(found) > 0, err
}

// sessionIDs returns them all, or if one is named that and all below it.
func (in snapshot) sessionIDs(kind store, named string) (ids []string, err error) {
	query := "SELECT id FROM " + kind.sessions + " WHERE ? = '' ORDER BY rowid"
	if named != "" {
		query = "WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT s.id FROM " + kind.sessions + " s " +
			"JOIN family ON s." + kind.parent + " = family.id) SELECT id FROM family"
	}
	err = in.each(func(session row) { ids = append(ids, session["id"]) }, query, named)
	return ids, err
}

// row has each value as text. A column that an older release lacks is empty, as a null is.
type row map[string]string

func (r row) number(column string) float64 {
	number, _ := strconv.ParseFloat(r[column], 64) // or it counts for nothing
	return number
}

func (r row) count(column string) int64 { return int64(r.number(column)) }

func (r row) time(column string) time.Time { return sinceEpoch(r.number(column)) }

func (in snapshot) all(query string, arguments ...any) (rows []row, err error) {
	err = in.each(func(r row) { rows = append(rows, r) }, query, arguments...)
	return rows, err
}

func (in snapshot) each(take func(row), query string, arguments ...any) error {
	rows, err := in.tx.QueryContext(in.ctx, query, arguments...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values := make([]sql.NullString, len(columns))
	targets := make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		r := make(row, len(columns))
		for i, column := range columns {
			r[column] = values[i].String
		}
		take(r)
	}
	return rows.Err()
}
