import { db, requireStaff, today } from "@/lib/platform";
import { dueOn } from "@/lib/due.mjs";

export async function POST(request: Request) {
  const staff = await requireStaff(request);
  const { tool, depositCents } = await request.json();
  if (typeof tool !== "string" || !tool || !Number.isInteger(depositCents) || depositCents < 0) {
    return Response.json({ error: "Name the tool, and give the deposit in whole cents." }, { status: 422 });
  }
  const row = [staff.branch, tool, depositCents, dueOn(today())];
  await db.run("insert into loans (branch, tool, deposit_cents, due_on) values (?, ?, ?, ?)", row);
  return new Response(null, { status: 201 });
}
