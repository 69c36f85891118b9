import { ToolError } from '../../core/errors.js';

/** A value too long, not unique, not found or null, and a broken relation. These name columns, and quote no row. */
const PRISMA_CODES = /^P20(00|02|03|11|14|25)$/;

type ClientError = Error & {
  code?: unknown;
  status?: unknown;
  statusCode?: unknown;
  $metadata?: { httpStatusCode?: unknown };
};

/** What an API or an ORM says is wrong with the arguments. Errors about keys and rights may quote those. */
function complaintIn({ name, message, code, status, statusCode, $metadata }: ClientError): string | undefined {
  // Prisma's other lines quote the source, the injected values and every column.
  if (name === 'PrismaClientValidationError' || PRISMA_CODES.test(String(code))) return message.split('\n').at(-1);
  if (![400, 402, 404, 409, 410, 422].includes(Number(status ?? statusCode ?? $metadata?.httpStatusCode)))
    return undefined;
  // AWS's SDK has no other words for an answer without a body.
  return message === 'UnknownError' ? name : message;
}

/** Lets a model read why a call was turned down, even where other errors are masked. */
export function rethrowForModel(error: unknown): never {
  const complaint = error instanceof Error ? complaintIn(error) : undefined;
  throw complaint ? new ToolError(complaint, { code: 'sdk_refused', cause: error }) : error;
}
