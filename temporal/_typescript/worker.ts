import { heartbeat } from '@temporalio/activity';
import { NativeConnection, Worker } from '@temporalio/worker';

// A long computation must await something, such as a child process, or no heartbeat is sent.
async function objective(x: number[]): Promise<number> {
  const a = 1 - x[0];
  const b = x[1] - x[0] * x[0];
  return a * a + 100 * b * b;
}

// Number and String carry NaN and the infinities, which JSON lacks.
async function rosenbrock(input: { x: (number | string)[] }): Promise<string> {
  const beats = setInterval(heartbeat, 1000);
  try {
    return String(await objective(input.x.map(Number)));
  } finally {
    clearInterval(beats);
  }
}

const [address = 'localhost:7233', taskQueue = 'fitting'] = process.argv.slice(2);
const connection = await NativeConnection.connect({ address });
const worker = await Worker.create({
  connection,
  taskQueue,
  activities: { rosenbrock },
  maxConcurrentActivityTaskExecutions: 4,
  // By default beats are held back until a short outage is enough to miss the timeout.
  maxHeartbeatThrottleInterval: '2s',
});
await worker.run();
await connection.close();
