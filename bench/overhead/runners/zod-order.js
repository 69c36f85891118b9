import { z } from 'zod';

export const zodOrder = () =>
  z.object({
    customer: z.string().min(1).max(40),
    quantity: z.number().int().min(1).max(100),
    priority: z.enum(['low', 'high']),
    gift: z.boolean(),
    tags: z.array(z.string()),
    address: z.object({ street: z.string().min(2), city: z.string(), zip: z.string().regex(/^\d{5}$/) }),
  });
