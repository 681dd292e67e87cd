/**
 * The words that make a question of a topic. Pages seldom have them, so they would count as rare and telling. They are
 * indexed all the same, since one language's filler can be another's noun.
 */
export const fillers = `
  a about after all also am an and any anyone anything are as at be been before being but by can cannot could d did didn
  do does doesn doing don each for from get gets getting got had has have hello here hi how i if in instead into is isn
  it its just keep know let like ll m make me my myself need no not of on one only or our out please possible re really s
  should so some someone something still t tell than thanks that the their them then there these they this those to
  too up us ve want was way we were what when where whether which while who why will with without won would you your

  aber als auf aus bei bitte das dem den der des die ein eine einem einen einer es für gibt habe ich ihr im ist kann
  können man mein meine meinen mich mir mit möchte muss nicht oder sie sind und von wann warum welche wenn wer wie wir wird wo zu

  au aux avec ce combien comment dans de des du elle en est et faire faut il j je l la le les ma mes mon ne où ou par pas
  peut peux pour pourquoi puis qu quand que quel quelle quels qui sont sur un une veux votre vous

  al cómo con cuál cuándo cuánto del dónde el hacer hay las lo los mi mis para por puede puedo qué quiero se su una y
  ao como da dos é em eu fazer meu minha na não o onde os posso qual quando quanto quero um uma

  어떻게 어디 어디서 어디에 어디에서 언제 왜 무엇 무엇을 무엇인가요 뭐 뭘 뭔가요 뭐예요 어떤 무슨 얼마나 방법 방법이 방법은 방법을 법
  하나요 하죠 해요 해야 하면 하려면 하는 하고 할 합니까 되나요 돼요 되는 되죠 수 수는 수도 있나요 있어요 있을까요 있는 있는데 있습니까
  없나요 싶어요 싶은데 싶은데요 싶습니다 알려주세요 알려줘 주세요 가능한가요 궁금합니다 좀 제가 저는 내가 제 내 그 이 것 거 게 걸 건
  때 안 자꾸 그냥 혹시 너무 다시

  كيف ما ماذا هل أين متى لماذا كم من في على إلى عن مع أن أو هو هي هذا هذه أنا أريد يمكن يمكنني أستطيع لا التي الذي`
  .trim()
  .split(/\s+/);

/** The same, where no spaces mark them. */
export const unspacedFillers =
  /请问|請問|怎[么麼][样樣办辦]?|如何|什[么麼]|哪[里裡儿]|可以|能否|是否|我想|方法|(?<=[りきしいみびえ])方|教え|[我吗嗎呢的了何私]/g;
