// Written by `toolwright types`. Run it again instead of editing this file.
/* eslint-disable */

export type SupportTools = {
  /** List orders. */
  list: {
    input: { /** Only the orders in this state. */ status?: "delivered" | "late" };
    output: ({ cents: number; customer: string; id: number; item: string; refundedCents: number; status: "delivered" | "late" })[];
  };
  /** Get one order. */
  find: {
    input: { id: number };
    output: { cents: number; customer: string; id: number; item: string; refundedCents: number; status: "delivered" | "late" };
  };
  /** Refund all or part of an order. */
  refund: {
    input: { /** @integer */ orderId: number; /** How much to pay back. @integer @minimum 1 */ cents: number; /** @minLength 3 */ reason: string };
    output: { cents: number; customer: string; id: number; item: string; refundedCents: number; status: "delivered" | "late" };
  };
  /** List orders. */
  admin_list: {
    input: { /** Only the orders in this state. */ status?: "delivered" | "late" };
    output: ({ cents: number; customer: string; id: number; item: string; refundedCents: number; status: "delivered" | "late" })[];
  };
  /** Get one order. */
  admin_find: {
    input: { id: number };
    output: { cents: number; customer: string; id: number; item: string; refundedCents: number; status: "delivered" | "late" };
  };
  /** Refund all or part of an order. */
  admin_refund: {
    input: { /** @integer */ orderId: number; /** How much to pay back. @integer @minimum 1 */ cents: number; /** @minLength 3 */ reason: string };
    output: { cents: number; customer: string; id: number; item: string; refundedCents: number; status: "delivered" | "late" };
  };
  /** Total sales less refunds, in cents. */
  admin_revenue: {
    input: {};
    output: number;
  };
  /** Ask the customer a question, and wait for the answer. */
  ask: {
    input: { question: string; /** A few short answers to offer as buttons. The customer may also write their own. */ choices: string[] };
    output: { answer: string };
  };
  /** Switch the page between its light and dark look. */
  setTheme: {
    input: { theme: "light" | "dark" };
    output: { previous: "dark" | "light" };
  };
};
