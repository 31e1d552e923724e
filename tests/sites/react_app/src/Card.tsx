export function Card({ title, hint }: { title: string; hint: string }) {
  return (
    <section className="bg-card p-4">
      <h2>{title}</h2>
      <p className="text-sm text-gray-400">{hint}</p>
    </section>
  );
}
