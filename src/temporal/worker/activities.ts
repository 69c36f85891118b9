import type * as ActivitySdk from '@temporalio/activity';
import { scopes } from '../../core/scope.js';
import { underSpan } from '../../tracing/index.js';
import type { Activities, Parcel, RecordStep, Step } from '../protocol.js';
import { read, readPage } from '../transfer.js';
import { upgradeAskStep, upgradeCallStep } from '../upgrade.js';
import { askModel, replyTooLarge } from './ask-model.js';
import { Attempt } from './attempt.js';
import { callTool, resultTooLarge } from './call-tool.js';
import { record } from './conversation.js';
import { Site, storedError, type Host } from './site.js';

export function createActivities({ Context, ApplicationFailure }: typeof ActivitySdk, host: Host): Activities {
  /** Whatever `work` throws makes Temporal try again, so an error that ends the run is part of its result. */
  function activity<S extends Step | RecordStep, Result>(
    work: (step: S, site: Site) => Promise<Result>,
    shorten = (result: Result) => result,
    upgrade = (step: S) => step,
  ) {
    return async (parcel: Parcel<S>): Promise<Parcel<Result>> => {
      const attempt = new Attempt(Context.current());
      let site: Site | undefined;
      try {
        const step = upgrade(
          'value' in parcel ? parcel.value : ((await read(attempt.workflow, { of: 'step', id: parcel.key })) as S),
        );
        const here = (site = new Site(host, attempt, step));
        const span = step.hops.at(-1)?.inherited.span ?? step.settings.span;
        const result = await underSpan(span, () => scopes.run({ traceId: span.traceId }, work, step, here));
        return (await attempt.pack(result)) ?? { value: shorten(result) };
      } catch (error) {
        attempt.giveUp();
        const { code, message } = site?.report(error) ?? storedError(error);
        // A new error, since Temporal would store the original's stack and causes.
        throw Object.assign(ApplicationFailure.retryable(message, code), { stack: '' });
      } finally {
        attempt.end();
      }
    };
  }

  return {
    askModel: activity(askModel, replyTooLarge, upgradeAskStep),
    callTool: activity(callTool, resultTooLarge, upgradeCallStep),
    record: activity(record),
    readCheckpoint(executionId, offset) {
      const { client, info } = Context.current();
      const earlier = client.workflow.getHandle(info.workflowExecution?.workflowId ?? '', executionId);
      return readPage(earlier, { of: 'checkpoint' }, offset);
    },
  };
}
