import type { Attachment } from '../../../core/message.js';

/** A link is named and never fetched. */
function AttachmentView({ attachment }: { attachment: Attachment }) {
  const { url } = attachment;
  if (attachment.type === 'image' && url.startsWith('data:image/')) return <img src={url} alt="The tool's image" />;
  const name = attachment.type === 'file' ? attachment.filename : 'An image';
  return <p class="muted text">{url.startsWith('data:') ? `${name} is attached.` : `${name} is at ${url}`}</p>;
}

export function Attachments({ attachments }: { attachments: Attachment[] | undefined }) {
  if (!attachments?.length) return null;
  return (
    <div class="attachments">
      {attachments.map((attachment) => (
        <AttachmentView attachment={attachment} />
      ))}
    </div>
  );
}
