import type { Exchange } from './exchange.js';
import { finishOf, isNormalFinish, type StatedFinish } from './finish-reason.js';
import type { StreamListener } from './relay.js';
import { readItems } from './responses-items.js';
import { responsesBody } from './responses-request.js';
import { ResponsesStream, checkResponse, type WireResponse } from './responses-stream.js';
import type { WireFormat } from './wire-format.js';
import { responsesUsage } from './wire-usage.js';

function statedFinish({ status, incomplete_details, output }: WireResponse): StatedFinish {
  if (output?.some((item) => item.type === 'message' && item.content?.some((part) => part.refusal))) {
    return { reason: 'refusal' };
  }
  const native = incomplete_details?.reason;
  if (status === 'incomplete') return { reason: isNormalFinish({ reason: native }) ? 'length' : native };
  return { reason: output?.at(-1)?.status === 'incomplete' ? 'length' : 'stop', native };
}

const stream = (listener: StreamListener) => new ResponsesStream(listener);

/** The Responses API, with nothing stored at the server. */
export const responsesFormat: WireFormat = (request, target, send) => {
  const exchange: Exchange<WireResponse> = {
    path: '/responses',
    body: responsesBody(request, target),
    check: checkResponse,
    stream,
    usageIn: responsesUsage,
    read(response, usage) {
      const message = readItems(response.output ?? [], request.outputSchema !== undefined);
      const finish = finishOf(statedFinish(response), message, usage, request.settings);
      return { message, ...finish, usage, id: response.id, model: response.model };
    },
  };
  return send(exchange, request);
};
