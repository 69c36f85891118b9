import { objectIn, pieces, sign, turn, type Wire } from './wire.js';

function mediaOf({ inlineData, fileData }) {
  const type = (inlineData ?? fileData)?.mimeType;
  if (type === undefined) return [];
  return { kind: type.startsWith('image') ? 'image' : 'file', type, base64: inlineData?.data, link: fileData?.fileUri };
}

function turnsOf(content) {
  const results = content.parts.flatMap(({ functionResponse }) => functionResponse ?? []);
  const rest = content.parts.filter((part) => !part.functionResponse);
  const calls = rest
    .filter((part) => part.functionCall)
    .map(({ functionCall: raw, thoughtSignature: signature }) => {
      return { id: raw.id, name: raw.name, args: JSON.stringify(raw.args), signature, raw };
    });
  const own = { texts: rest.flatMap(({ text }) => text ?? []), media: rest.flatMap(mediaOf), calls };
  const resultTurn = (raw) => {
    const media = (raw.parts ?? []).flatMap(mediaOf);
    return turn('tool', raw, { id: raw.id, texts: [JSON.stringify(raw.response)], media });
  };
  const role = content.role === 'model' ? 'assistant' : 'user';
  return [...results.map(resultTurn), ...(results.length && !rest.length ? [] : [turn(role, content, own)])];
}

function partsOf({ text, thought, calls }, { issuer }, cut) {
  const thoughtSignature = sign(issuer);
  return [
    ...(thought ? [{ text: thought, thought: true }] : []),
    ...cut(text).map((piece) => ({ text: piece })),
    ...calls.map(({ id, name, args }, index) => ({
      functionCall: { id, name, args: objectIn(args) ?? {} },
      ...(index === 0 && { thoughtSignature }),
    })),
    // Without calls, the signature comes in a last part that has no text.
    ...(calls.length ? [] : [{ text: '', thoughtSignature }]),
  ];
}

const isMalformed = ({ calls }) => calls.some(({ args }) => args && !objectIn(args));

function finishOf(reply) {
  if (reply.end === 'stop') return isMalformed(reply) ? 'MALFORMED_FUNCTION_CALL' : 'STOP';
  return reply.end === 'length' ? 'MAX_TOKENS' : 'SAFETY';
}

const candidate = (parts, finishReason?) => ({
  candidates: [{ index: 0, content: { role: 'model', parts }, finishReason }],
  usageMetadata: { promptTokenCount: 20, candidatesTokenCount: 6, thoughtsTokenCount: 4, totalTokenCount: 30 },
});

const readable = (reply) => (isMalformed(reply) ? { ...reply, calls: [] } : reply);
const whole = (text) => (text ? [text] : []);

/** Gemini's own API. */
export const generateContent: Wire = {
  path: /:(streamG|g)enerateContent/,
  prompt: (body) => [body.systemInstruction, ...body.contents.flatMap(({ role, parts }) => [role, ...parts])],
  turns: ({ systemInstruction: system, contents }) => [
    ...(system ? [turn('system', system, { texts: system.parts.map(({ text }) => text) })] : []),
    ...contents.flatMap(turnsOf),
  ],
  tools: (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []),
  plain: (reply, exchange) => candidate(partsOf(readable(reply), exchange, whole), finishOf(reply)),
  events: (reply, exchange) =>
    partsOf(readable(reply), exchange, pieces).map((part, index, { length }) =>
      candidate([part], index === length - 1 ? finishOf(reply) : undefined),
    ),
};
