const ORDERS = new Map([
  ["A100", { item: "kettle", status: "shipped", total: "$40" }],
  ["B200", { item: "lamp", status: "delivered", total: "$65" }],
  ["C300", { item: "rug", status: "delayed", total: "$120" }],
]);

const ORDER_ID = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };

function findOrder(id: string) {
  return ORDERS.get(String(id).toUpperCase());
}

const lookupOrder = {
  name: "lookup_order",
  description: "Gets an order's item, status and total.",
  input: ORDER_ID,
  run: ({ id }: { id: string }) => findOrder(id) ?? { error: `There is no order ${id}.` },
};

const refundOrder = {
  name: "refund_order",
  description: "Refunds an order in full. This can't be undone.",
  input: ORDER_ID,
  run({ id }: { id: string }) {
    const order = findOrder(id);
    return order ? { refunded: order.total } : { error: `There is no order ${id}.` };
  },
};

export const TOOLS = [lookupOrder, refundOrder];
