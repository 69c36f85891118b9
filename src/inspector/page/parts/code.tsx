import { useMemo, useState } from 'preact/hooks';
import { Icon } from './icon.js';
import { indented, jsonTokens } from './json-tokens.js';

const MOST_COLOURED = 5000;

function coloured(text: string) {
  const tokens = jsonTokens(text);
  if (!tokens || tokens.length > MOST_COLOURED) return indented(text);
  return tokens.map((token) => (token.kind ? <span class={token.kind}>{token.text}</span> : token.text));
}

/** Text as it is, or JSON indented and coloured. */
export function Code({ text, label, captioned }: { text: string; label: string; captioned?: boolean }) {
  const content = useMemo(() => coloured(text), [text]);
  const [copied, setCopied] = useState<string>();
  const copy = () => void navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <div class="code" role="group" aria-label={label}>
      {captioned && <p class="caption">{label}</p>}
      <pre>{text === '' ? <span class="muted">(empty)</span> : content}</pre>
      <button
        type="button"
        class="quiet"
        aria-label="Copy"
        title="Copy"
        onClick={copy}
        onBlur={() => setCopied(undefined)}
      >
        <Icon name={copied === text ? 'ok' : 'copy'} />
      </button>
    </div>
  );
}

/** Shows what stands between backticks as code. */
export const withCode = (text: string) =>
  text.split('`').map((part, index) => (index % 2 ? <code>{part}</code> : part));
