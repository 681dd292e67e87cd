// The entry of a thread that rebuilds the SQLite file named in `workerData`.
import { DatabaseSync } from 'node:sqlite';
import { workerData } from 'node:worker_threads';

const database = new DatabaseSync(workerData, { timeout: 30_000 });
database.exec('pragma secure_delete = on; vacuum');
database.close();
