// Spans appear once an OpenTelemetry SDK is registered. This one keeps them in memory, to print them as a tree.
import { trace as otel } from '@opentelemetry/api';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { Agent, extractTools, tool, trace } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();

export class Stock {
  @tool('Count an item in stock.', { readOnly: true })
  count(item: string): number {
    // An instrumented database driver would make this span by itself.
    otel.getTracer('shop').startSpan('SELECT stock').end();
    return item === 'kettle' ? 3 : 0;
  }
}

const model = scriptedModel([{ toolCalls: [{ name: 'count', args: { item: 'kettle' } }] }, 'Three.', 'Trois.']);
const clerk = new Agent({ name: 'Clerk', model, tools: extractTools(new Stock()) });
const translator = new Agent({ name: 'Translator', model });

await trace('Answer in French', async () => {
  const { output } = await clerk.run('How many kettles are left?', { pause: false });
  await translator.run(output);
});

function print(parentId?: string, indent = ''): void {
  for (const span of exporter.getFinishedSpans()) {
    if (span.parentSpanContext?.spanId !== parentId) continue;
    console.log(indent + span.name);
    print(span.spanContext().spanId, `${indent}  `);
  }
}
print();

// Output:
// Answer in French
//   invoke_agent Clerk
//     chat scripted
//     execute_tool count
//       SELECT stock
//     chat scripted
//   invoke_agent Translator
//     chat scripted
