import type { MaybePromise } from '../core/json.js';
import type { AnyArguments } from '../core/tool.js';
import type { ConversationStore, RunOptions } from '../index.js';
import type { DurableRuns } from '../temporal/client/durable-runs.js';

/** Who a request is from, and what holds for their runs. */
export interface ChatCaller<Context = unknown> extends Pick<
  RunOptions<Context>,
  'context' | 'model' | 'budget' | 'onUsage'
> {
  /** Their chats are stored under it. Include the tenant if ids repeat between tenants. */
  id: string | number;
}

/** What `chatHandler` takes. */
export interface ChatHandlerOptions<Context = unknown> {
  store: ConversationStore;
  /**
   * Says who is asking, or gives nothing for a 401.
   *
   * @param request Its headers and URL. Leave its body unread.
   * @param original The framework's own request, with whatever middleware has put on it, such as `user`.
   */
  caller: (
    request: Request,
    original: AnyArguments,
  ) => MaybePromise<ChatCaller<Context> | null | undefined | false | ''>;
  /** `'ai-sdk'`, the default, is what `useChat` reads. */
  protocol?: 'ai-sdk' | 'ag-ui' | undefined;
  /** Hears of every error that the page is not shown: of runs, of tools and of the store. */
  onError?: ((error: unknown, where: { callerId?: ChatCaller['id']; chatId?: string }) => unknown) | undefined;
  /** Other origins whose pages may post, such as `'https://app.example.com'`. CORS headers are your server's to send. */
  origins?: readonly string[] | undefined;
  /** The most that one message may take, with its files as base64, or the answers of one post; 10 MB by default. */
  maxMessageBytes?: number | undefined;
  /** The most that a body may take beyond the stored history that it repeats; twice `maxMessageBytes` by default. */
  maxBodyBytes?: number | undefined;
  /** Lets a run in this process go on when its connection drops. Only the stop route then ends it. */
  keepRunning?: boolean | undefined;
  /** Runs on Temporal, whose workers need the same agent and store. */
  runs?: DurableRuns | undefined;
}
