import type { TargetedEvent } from 'preact';
import { useId } from 'preact/hooks';
import type { JsonSchema } from '../../../core/json.js';
import { Icon } from '../parts/icon.js';
import { type Draft, type Shape, jsonOf, shapeOf } from './draft.js';
import { type ArgumentFault, type Path, faultAt } from './faults.js';

interface ControlProps {
  shape: Shape;
  draft: Draft;
  onChange: (draft: Draft) => void;
  id?: string;
  name: string;
  required?: boolean;
  path: Path;
  /** Why the tool refused its last arguments. */
  faults: ArgumentFault[];
}

const written = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

function placeholderOf({ schema, control }: Shape): string {
  if (schema.default !== undefined) return `${written(schema.default)} (default)`;
  if (schema.examples?.length) return `e.g. ${written(schema.examples[0])}`;
  return schema.format === 'date-time' ? 'e.g. 2030-01-31T09:00:00Z' : control === 'json' ? 'JSON' : '';
}

function typeOf({ type, format, minimum, maximum }: JsonSchema): string {
  const limits = [typeof minimum === 'number' && `≥ ${minimum}`, typeof maximum === 'number' && `≤ ${maximum}`];
  return [format ?? [type ?? 'JSON'].flat().join(' | '), ...limits].filter(Boolean).join(', ');
}

function List({ shape, draft, onChange, name, path, faults }: ControlProps & { shape: { control: 'list' } }) {
  const items = Array.isArray(draft) ? draft : [];
  // A blank item is left out, which moves up those after it.
  const sent = items.flatMap((item, index) => (jsonOf(shape.items, item, true) === undefined ? [] : index));
  return (
    <div class="list">
      {items.map((item, index) => (
        <div class="row">
          <Control
            name={`${name} ${index + 1}`}
            shape={shapeOf(shape.items)}
            path={[...path, sent.indexOf(index)]}
            faults={faults}
            draft={item}
            onChange={(changed) => onChange(items.with(index, changed))}
          />
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${name} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          >
            <Icon name="remove" />
          </button>
        </div>
      ))}
      <button type="button" class="small" aria-label={`Add to ${name}`} onClick={() => onChange([...items, undefined])}>
        <Icon name="plus" />
        Add
      </button>
    </div>
  );
}

function Field({ schema, ...props }: Omit<ControlProps, 'shape'> & { schema: JsonSchema }) {
  const { name, draft, onChange, required } = props;
  const id = useId();
  const shape = shapeOf(schema);
  return (
    <div class="field">
      <div class="row">
        <label for={id}>{name}</label>
        <span class="muted">{typeOf(shape.schema)}</span>
        <span class="muted end">{required ? 'required' : 'optional'}</span>
        {shape.nullable && (
          <label class="null">
            <input
              type="checkbox"
              aria-label={`${name} is null`}
              checked={draft === null}
              onChange={() => onChange(draft === null ? undefined : null)}
            />
            null
          </label>
        )}
      </div>
      {shape.schema.description && (
        <p id={`${id}-hint`} class="muted text">
          {shape.schema.description}
        </p>
      )}
      {draft !== null && <Control {...props} id={id} shape={shape} />}
    </div>
  );
}

export function Control(props: ControlProps) {
  const faultId = useId();
  const fault = faultAt(props.faults, props.path, props.shape.control === 'json');
  return (
    <>
      <Input {...props} faultId={fault ? faultId : undefined} />
      {fault && (
        <p id={faultId} class="wrong text">
          {fault}
        </p>
      )}
    </>
  );
}

function Input(props: ControlProps & { faultId?: string }) {
  const { shape, draft, onChange, id, name, required, path, faults, faultId } = props;
  if (shape.control === 'list') return <List {...props} shape={shape} />;
  if (shape.control === 'fields') {
    const drafts = draft instanceof Map ? draft : new Map<string, Draft>();
    return (
      <div class="fields" role="group" aria-label={name}>
        {shape.fields.map(([key, schema]) => (
          <Field
            key={key}
            name={key}
            schema={schema}
            required={shape.schema.required?.includes(key)}
            path={[...path, key]}
            faults={faults}
            draft={drafts.get(key)}
            onChange={(changed) => onChange(new Map(drafts).set(key, changed))}
          />
        ))}
        {shape.fields.length === 0 && <p class="muted">It takes no arguments.</p>}
      </div>
    );
  }
  const common = {
    id,
    value: typeof draft === 'string' ? draft : '',
    'aria-label': name,
    'aria-required': required,
    'aria-invalid': !!faultId,
    'aria-errormessage': faultId,
    'aria-describedby': id && shape.schema.description && `${id}-hint`,
    onInput: ({ currentTarget }: TargetedEvent<HTMLElement & { value: string }>) => onChange(currentTarget.value),
  };
  if (shape.control === 'choice') {
    return (
      <select {...common}>
        <option value="">{placeholderOf(shape)}</option>
        {shape.choices.map((choice) => (
          <option value={JSON.stringify(choice)}>{written(choice)}</option>
        ))}
      </select>
    );
  }
  if (shape.control === 'number') return <input {...common} inputMode="decimal" placeholder={placeholderOf(shape)} />;
  return <textarea {...common} rows={1} spellcheck={false} placeholder={placeholderOf(shape)} />;
}
