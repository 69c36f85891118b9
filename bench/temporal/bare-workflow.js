// The floor: what Temporal takes for a workflow of empty activities.
import { proxyActivities } from '@temporalio/workflow';

const { nothing } = proxyActivities({ startToCloseTimeout: '1 minute' });

export async function bare(steps) {
  for (let step = 0; step < steps; step += 1) await nothing();
}
