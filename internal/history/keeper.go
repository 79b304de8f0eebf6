package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/assay-sql/assay/plan"
)

// A keeper waits less for another process's lock than a command does, since alerts wait with it.
const (
	keeperWait        = 10 * time.Second
	failingKeeperWait = time.Second
)

// Keeper is a history in the hands of the one process that sends its alerts. It opens the file anew for each use,
// so it goes on after the file was deleted, replaced or repaired. Its methods may be called from several goroutines.
type Keeper struct {
	path string
	// failing lasts from an error until a run is recorded.
	failing atomic.Bool

	mutex sync.Mutex
	lock  keeperLock
	known snapshot
	// lost lasts from the loss of the file until a run is recorded.
	lost bool
}

// Keep makes the history at path if need be. Its error is ErrInUse if another process keeps it.
func Keep(ctx context.Context, path string) (*Keeper, error) {
	store, err := Create(ctx, path)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	k := &Keeper{path: path}
	// Other trouble with the lock, such as a read-only folder, is reported by each run.
	if err := k.lock.renew(path); errors.Is(err, ErrInUse) {
		return nil, errors.Join(store.failure("lock", err), k.Close())
	}
	if err := k.known.take(ctx, store); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	return k, nil
}

// Close lets another process keep the history.
func (k *Keeper) Close() error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.lock.release()
}

// Open returns the history as it is now, for the caller to read and close.
func (k *Keeper) Open(ctx context.Context) (*Store, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	store, err := k.open(ctx)
	if err != nil {
		k.failing.Store(true)
	}
	return store, err
}

// Read is Open for one who only looks: it makes no file, and keeps no run waiting.
func (k *Keeper) Read(ctx context.Context) (*Store, error) {
	return open(ctx, k.path, "rw", k.wait(), migrations)
}

func (k *Keeper) wait() time.Duration {
	if k.failing.Load() {
		return failingKeeperWait
	}
	return keeperWait
}

// Record is Store.Record. The first run after the file was lost gains an error that says so.
func (k *Keeper) Record(ctx context.Context, entry Entry) (run int64, err error) {
	err = k.write(ctx, func(store *Store) error {
		if k.lost {
			loss := fmt.Errorf("the history %s was deleted or replaced, and runs are lost", k.path)
			entry.Report.Tables = append(entry.Report.Tables, plan.Unchecked(plan.HistorySubject, "kept", loss))
		}
		if run, err = store.Record(ctx, entry); err != nil {
			return err
		}
		k.failing.Store(false)
		k.lost = false
		_ = k.known.take(ctx, store) // the run is recorded, and the next one reports what is wrong
		return nil
	})
	return run, err
}

// Settle takes a channel's alerts, up to this one, out of the outbox.
func (k *Keeper) Settle(ctx context.Context, message Message) error {
	return k.write(ctx, func(store *Store) error {
		_, err := store.db.ExecContext(ctx, deleteSettled, message.Channel, message.ID)
		return store.failure("write", err)
	})
}

func (k *Keeper) write(ctx context.Context, work func(*Store) error) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	store, err := k.open(ctx)
	if err == nil {
		defer store.Close()
		err = work(store)
	}
	if err != nil {
		k.failing.Store(true)
	}
	return err
}

func (k *Keeper) open(ctx context.Context) (*Store, error) {
	if _, err := os.Stat(k.path); errors.Is(err, fs.ErrNotExist) {
		k.lost = true
	}
	store, err := createWaiting(ctx, k.path, k.wait())
	if err != nil {
		return nil, err
	}
	if err := k.catchUp(ctx, store); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return store, nil
}

// catchUp deals with what has become of the file since it was last open.
func (k *Keeper) catchUp(ctx context.Context, store *Store) error {
	if err := k.lock.renew(k.path); err != nil {
		return store.failure("lock", err)
	}
	intact, err := k.known.isIn(ctx, store)
	if err != nil {
		return err
	}
	if !intact {
		k.lost = true
		if err := k.known.restore(ctx, store); err != nil {
			return err
		}
	}
	return k.known.take(ctx, store)
}
