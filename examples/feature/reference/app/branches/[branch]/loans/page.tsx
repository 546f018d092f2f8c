import { db } from "@/lib/platform";

type Loan = { id: number; tool: string; due_on: string };

export default async function Loans({ params }: { params: Promise<{ branch: string }> }) {
  const { branch } = await params;
  const loans: Loan[] = await db.all("select id, tool, due_on from loans where branch = ?", [branch]);
  return (
    <main>
      <h1>Tools on loan</h1>
      {loans.length === 0 && <p>Every tool is on the shelf.</p>}
      <ul>
        {loans.map((loan) => (
          <li key={loan.id}>
            {loan.tool}, due <time dateTime={loan.due_on}>{loan.due_on}</time>
          </li>
        ))}
      </ul>
    </main>
  );
}
