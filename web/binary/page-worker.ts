// Reads one job's binaries for a page. It is built as binaries/worker.js, apart from every bundle.
import { takeJobs } from '../worker/job.ts';
import { tableOf } from './tables.ts';

takeJobs(tableOf);
