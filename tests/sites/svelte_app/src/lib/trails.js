export const trails = [
  { id: 1, name: 'Raven Ridge', km: 14, climb: 820, grade: 'Hard', photo: '/ridge.svg' },
  { id: 2, name: 'Alder Water loop', km: 6, climb: 90, grade: 'Easy', photo: '/lake.svg' },
  { id: 3, name: 'Old Quarry path', km: 9, climb: 310, grade: 'Easy', photo: '/ridge.svg' }
];
